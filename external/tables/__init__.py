"""Makes particle tables: the shipped one from the PDG's data, and users' own from EvtGen decay files."""
