"""Compares the distributions in two Les Houches files."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .runner import BenchmarkError

Values = NDArray[np.float64]
BINS = 20


@dataclass(frozen=True)
class PartonEvents:
    """Events with a pair of leptons or tops, and with at least one jet."""

    cross_section: float
    error: float
    weights: Values
    observables: dict[str, Values]


def pt(momenta: Values) -> Values:
    return np.asarray(np.hypot(momenta[..., 0], momenta[..., 1]))


def rapidity(momenta: Values) -> Values:
    return np.asarray(np.arctanh(momenta[..., 2] / momenta[..., 3]))


def mass(momenta: Values) -> Values:
    return np.asarray(np.sqrt(momenta[..., 3] ** 2 - (momenta[..., :3] ** 2).sum(axis=-1)))


def observables_of(particles: Values) -> dict[str, Values]:
    """From the final particles' lines, by event, particle and column."""
    ids, momenta = particles[..., 0], particles[..., 6:10]
    is_jet = (abs(ids) < 6) | (ids == 21)
    jets = momenta[is_jet].reshape(len(ids), -1, 4)
    hardest = jets[np.arange(len(ids)), pt(jets).argmax(axis=1)]
    particle, antiparticle = (momenta[~is_jet & (sign * ids > 0)] for sign in (1, -1))
    pair = particle + antiparticle
    return {
        "pair's mass": mass(pair),
        "pair's rapidity": rapidity(pair),
        "pT of e- or t": pt(particle),
        "forward-backward": (rapidity(particle) - rapidity(antiparticle)) * np.sign(pair[:, 2]),
        "hardest jet's pT": pt(hardest),
        "its rapidity gap to the pair": abs(rapidity(hardest) - rapidity(pair)),
        "total mass": mass(momenta.sum(axis=1)),
    }


def read_events(file: Path) -> PartonEvents:
    text = (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).decode()
    init = re.search(r"^<init>\n.*\n\s*(\S+)\s+(\S+)", text, re.MULTILINE)
    weights, particles = [], []
    for event in re.findall(r"^<event\b.*?\n(.*?)</event>", text, re.MULTILINE | re.DOTALL):
        head, *lines = (line.split() for line in event.splitlines())
        weights.append(float(head[2]))
        particles.append([line for line in lines[: int(head[0])] if line[1] == "1"])
    if not init or not weights:
        raise BenchmarkError(f"{file} holds no events")
    observables = observables_of(np.array(particles, dtype=float))
    return PartonEvents(float(init[1]), float(init[2]), np.array(weights), observables)


def shape_chi2(first: PartonEvents, second: PartonEvents, name: str) -> float:
    """For each degree of freedom, in bins that the two samples together fill equally."""
    edges = np.quantile(np.r_[first.observables[name], second.observables[name]], np.linspace(0, 1, BINS + 1))

    def histogram(events: PartonEvents, power: int) -> Values:
        shares = events.weights / events.weights.sum()
        return np.asarray(np.histogram(events.observables[name], edges, weights=shares**power)[0])

    difference = histogram(first, 1) - histogram(second, 1)
    return float((difference**2 / (histogram(first, 2) + histogram(second, 2))).sum() / (BINS - 1))
