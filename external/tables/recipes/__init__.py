"""Which of the PDG's listed modes each species gets, and what stands in for those that are not measured.

A bare number in a recipe is an estimate of ours. Measured values are always looked up.
"""
