"""One step of a trust-region least-squares fit to noisy predictions."""

from dataclasses import dataclass

import numpy as np

from .measurements import Vector


@dataclass(frozen=True)
class Target:
    """What the fit minimises: sum of weight * loss((prediction - value) / error), plus prior * point^2."""

    values: Vector
    errors: Vector
    weights: Vector
    prior: float

    # Beyond this many errors the loss grows only linearly, so that a bin out of the model's reach cannot
    # spoil the others.
    KNEE = 3.0

    def cost(self, prediction: Vector, point: Vector) -> float:
        pulls = (prediction - self.values) / self.errors
        loss = 2 * self.KNEE**2 * (np.hypot(1, pulls / self.KNEE) - 1)
        return float(self.weights @ loss + self.prior * point @ point)


def design(centre: Vector, radius: float, count: int, dice: np.random.Generator) -> Vector:
    """Points in mirrored pairs, which cancels the curvature's effect on the slopes."""
    square, _ = np.linalg.qr(dice.normal(size=(count // 2, centre.size)))
    half = radius * square * np.sqrt(count // 2)
    return np.vstack([centre + half, centre - half])


def slopes(points: Vector, predictions: Vector) -> Vector:
    """Of each bin's logarithm, by linear regression: bins times parameters."""
    mean = np.maximum(predictions.mean(axis=0), 1e-12)
    fitted, *_ = np.linalg.lstsq(points - points.mean(axis=0), predictions / mean - 1, rcond=None)
    return np.asarray(fitted.T, dtype=np.float64)


def step(
    target: Target, centre: Vector, prediction: Vector, slope: Vector, bounds: Vector, damping: float
) -> Vector:
    """The best point if logarithms were linear, held near the centre by the damping and within the bounds."""
    point = centre.copy()
    for _ in range(30):
        expected = prediction * np.exp(np.clip(slope @ (point - centre), -1, 1))  # rare bins have wild slopes
        pulls = (expected - target.values) / target.errors
        weights = target.weights / np.hypot(1, pulls / target.KNEE)
        jacobian = slope * (expected / target.errors)[:, None]
        gradient = jacobian.T @ (weights * pulls) + target.prior * point + damping * (point - centre)
        hessian = (jacobian.T * weights) @ jacobian + (target.prior + damping) * np.eye(point.size)
        held = ((point <= bounds[:, 0]) & (gradient > 0)) | ((point >= bounds[:, 1]) & (gradient < 0))
        free = np.flatnonzero(~held)
        point[free] -= 0.5 * np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        point = np.clip(point, bounds[:, 0], bounds[:, 1])
    return point
