"""Trains a small neural network to sample Z + jet, and compares it with flat sampling.

The network is a NADE (Larochelle and Murray, 2011): it gives the probabilities of each coordinate's bins from
the bins of the coordinates before. It learns by maximum likelihood on its own weighted points.
"""

from typing import Any

import numpy as np

import bunchtrain

BINS, HIDDEN = 16, 24
FLAT_SHARE = 0.03  # of each coordinate's density, so that no region is lost
STEPS, POINTS, TEST_BATCHES = 150, 1_000, 10


class Sampler:
    def __init__(self, dimension: int, random: np.random.Generator) -> None:
        self.random = random
        self.inner = random.normal(0, 0.3, (dimension, BINS, HIDDEN))
        self.outer = np.zeros((dimension, HIDDEN + 1, BINS))  # so it starts flat
        self.moments = [(np.zeros_like(each), np.zeros_like(each)) for each in (self.inner, self.outer)]

    def draw(self, count: int) -> tuple[Any, Any, list[Any]]:
        """Points, one over their density, and what `learn` needs of each coordinate."""
        points, jacobian, trace = np.empty((count, len(self.inner))), np.ones(count), []
        state = np.zeros((count, HIDDEN))
        for axis, (inner, outer) in enumerate(zip(self.inner, self.outer, strict=True)):
            hidden = np.column_stack([state / (1 + abs(state)), np.ones(count)])
            learnt = np.exp(hidden @ outer)
            learnt /= learnt.sum(axis=1, keepdims=True)
            chances = (1 - FLAT_SHARE) * learnt + FLAT_SHARE / BINS
            bins = (chances.cumsum(axis=1)[:, :-1] < self.random.random((count, 1))).sum(axis=1)
            points[:, axis] = (bins + self.random.random(count)) / BINS
            jacobian /= BINS * chances[np.arange(count), bins]
            state += inner[bins]
            trace.append((hidden, learnt, bins))
        return points, jacobian, trace

    def learn(self, trace: list[Any], weights: Any, rate: float) -> None:
        """One step of Adam up the gradient of the weighted log-likelihood."""
        shares = abs(weights)[:, None] / abs(weights).sum()
        by_inner, by_outer = np.zeros_like(self.inner), np.zeros_like(self.outer)
        by_state = np.zeros((len(weights), HIDDEN))
        for axis, (hidden, learnt, bins) in reversed(list(enumerate(trace))):
            chosen = np.eye(BINS)[bins]
            by_logit = shares * (chosen - learnt)
            by_inner[axis], by_outer[axis] = chosen.T @ by_state, hidden.T @ by_logit
            by_state += by_logit @ self.outer[axis, :-1].T * (1 - abs(hidden[:, :-1])) ** 2
        layers = zip((self.inner, self.outer), (by_inner, by_outer), self.moments, strict=True)
        for values, gradient, (mean, square) in layers:
            mean += 0.1 * (gradient - mean)
            square += 0.1 * (gradient**2 - square)
            values += rate * mean / (np.sqrt(square) + 1e-9)


def assess(name: str, job: bunchtrain.Job, sampler: Sampler | None) -> None:
    integrand = bunchtrain.Integrand(job)
    for _ in range(TEST_BATCHES):
        points, jacobian, _trace = sampler.draw(integrand.batch_size) if sampler else (None, None, None)
        integrand.process_batch(points, jacobian=jacobian)
    figures = integrand.finalize()
    print(
        f"{name:7} {figures['cross_section_pb']:.1f} +- {figures['error_pb']:.1f} pb, "
        f"unweighting efficiency {100 * figures['unweighting_efficiency']:.3f} %"
    )


job = bunchtrain.Job("pp_partons.json", settings={"modules.hard.process": "p p > e+ e- j"})
integrand = bunchtrain.Integrand(job)
sampler = Sampler(integrand.dimension, np.random.default_rng(1))
for step in range(STEPS):
    points, jacobian, trace = sampler.draw(POINTS)
    weights = integrand.process_batch(points, jacobian=jacobian).weights
    sampler.learn(trace, weights, rate=0.05 * (1 - step / STEPS))

assess("flat", job, None)
assess("learnt", job, sampler)
