"""Checks the stored events of a generator job, with nothing but the PDG codes and momenta."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int64]


@dataclass(frozen=True)
class EventCheck:
    events: int
    faults: int
    """Events whose charge or baryon number is not that of the beams, or with a final parton."""
    worst_momentum: float
    """The largest missing component of any event's four-momentum, over sqrt(s)."""


def quantum_numbers(codes: Codes) -> tuple[Codes, Codes]:
    """Three times the charge, and the baryon number."""
    size = np.abs(codes)
    first, second, third = size // 1000 % 10, size // 100 % 10, size // 10 % 10
    of_quark = np.array([0, -1, 2, -1, 2, -1, 2, 0, 0, 0])
    meson = (of_quark[second] - of_quark[third]) * np.where(second % 2 == 0, 1, -1)
    baryon = of_quark[first] + of_quark[second] + of_quark[third]
    lepton = np.where(np.isin(size, (11, 13, 15)), -3, 0)
    charge = np.where(size < 100, lepton, np.where(first == 0, meson, baryon))
    return np.sign(codes) * charge, np.sign(codes) * (first != 0)


def check_events(file: Path, sqrt_s: float, protons: int = 0) -> EventCheck:
    """The beams are e+ and e-, or that many protons."""
    with h5py.File(file) as stored:
        particles = stored["products/decays.particles"]
        sizes = np.diff(particles["offsets"][()])
        final = particles["status"][()] == 1
        codes = particles["pdg_id"][()][final].astype(np.int64)
        px, py, pz, mass = (particles[name][()][final] for name in ("px", "py", "pz", "mass"))
    event = np.repeat(np.arange(sizes.size), sizes)[final]
    energy = np.sqrt(px**2 + py**2 + pz**2 + mass**2)
    partons = (
        (np.abs(codes) <= 6) | (codes == 21) | ((np.abs(codes) > 1000) & (np.abs(codes) // 10 % 10 == 0))
    )
    sums = np.array([np.bincount(event, values, sizes.size) for values in (energy, px, py, pz)], dtype=float)
    sums[0] -= sqrt_s
    nets = [np.bincount(event, values, sizes.size) for values in (*quantum_numbers(codes), partons)]
    faults = np.any(np.transpose(nets) != (3 * protons, protons, 0), axis=1)
    return EventCheck(sizes.size, int(faults.sum()), float(np.abs(sums).max() / sqrt_s))


def fixed_order_moments(file: Path, results: dict[str, float]) -> tuple[float, float, float]:
    """The correction to the rate in alpha_s / pi, and the means of 1 - T and C in alpha_s / (2 pi)."""
    with h5py.File(file) as stored:
        weights = stored["products/hard.info/weight"][()]
        particles = stored["products/hard.particles"]
        offsets = particles["offsets"][()]
        energy = np.sqrt(sum(particles[name][()] ** 2 for name in ("px", "py", "pz")))
    weights *= results["cross_section_pb"] / results["born_cross_section_pb"] / weights.size
    # The second of each four events has three partons, its last rows. Both shapes are 0 for the others.
    x = energy[offsets[2::4, None] - (1, 2, 3)]
    x *= 2 / x.sum(axis=1, keepdims=True)
    unit = results["alpha_s"] / (2 * np.pi)
    thrust = weights[1::4] @ (1 - x.max(axis=1))
    c = weights[1::4] @ (6 * ((1 - x) / x).prod(axis=1))
    return (weights.sum() - 1) / (2 * unit), thrust / unit, c / unit
