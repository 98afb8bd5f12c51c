"""Integrates Z + jet with Lepage's `vegas` package, and compares the result with bunchtrain's own."""

from typing import Any

import numpy as np
import vegas

import bunchtrain

integrand = bunchtrain.Integrand(settings={"modules.hard.process": "p p > e+ e- j"})


def weights(points: Any) -> Any:
    return integrand.process_batch(points, out=np.empty(len(points)), vegas=False).weights


random = np.random.default_rng(1)
integrator = vegas.Integrator(integrand.dimension * [[0, 1]], ran_array_generator=random.random)
integrator(vegas.lbatchintegrand(weights), nitn=8, neval=10_000)  # only adapts
result = integrator(vegas.lbatchintegrand(weights), nitn=4, neval=25_000, adapt=False)
own = integrand.optimize()

print(f"vegas       {result.mean:.1f} +- {result.sdev:.1f} pb")
print(f"bunchtrain  {own['cross_section_pb']:.1f} +- {own['error_pb']:.1f} pb")
