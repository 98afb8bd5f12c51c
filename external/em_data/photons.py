"""XCOM's photoelectric and coherent cross sections, thinned for interpolation on logarithmic axes."""

from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from external.em_data.materials import HEAVIEST

Array = NDArray[np.float64]
LAST_KEV = 1e5  # beyond it, both follow power laws


def refined(x: Array, y: Array) -> tuple[Array, Array]:
    """Adds the midpoints, from the parabolas through each interval and a neighbour on either side."""
    if len(x) < 3:
        return x, y
    middles = (x[1:] + x[:-1]) / 2
    curvature = np.diff(np.diff(y) / np.diff(x)) / (x[2:] - x[:-2])
    both = (np.r_[curvature[0], curvature] + np.r_[curvature, curvature[-1]]) / 2
    values = (y[1:] + y[:-1]) / 2 - both * np.diff(x) ** 2 / 4
    order = np.argsort(np.r_[x, middles])
    return np.r_[x, middles][order], np.r_[y, values][order]


def thinned(x: Array, y: Array, tolerance: Array) -> list[int]:
    """Indices of points whose chords stay that close to all the others."""

    def fits(first: int, last: int) -> bool:
        chord = np.interp(x[first:last], x[[first, last]], y[[first, last]])
        return bool(np.all(np.abs(chord - y[first:last]) <= tolerance[first:last]))

    kept = [0]
    for last in range(2, len(x)):
        if not fits(kept[-1], last):
            kept.append(last - 1)
    return [*kept, len(x) - 1]


def read_element(element: h5py.Group, process: str) -> tuple[Array, Array]:
    """Energies in keV, with those of the photoelectric edges twice, and cross sections in barn."""
    table = element["data"][:]
    table = table[table["energy"] <= LAST_KEV * 1e3]
    energy, barns = table["energy"] / 1e3, table[process]
    if process != "photoelectric":
        apart = np.r_[True, np.diff(np.log(energy)) > 0.02]
        return energy[apart], barns[apart]

    below = np.flatnonzero((np.diff(energy) < 1.1e-3) & (barns[1:] > 1.005 * barns[:-1]))
    energy[below] = energy[below + 1]
    # This copy of XCOM lacks the top of the heaviest elements' K edge; the next two points give it.
    for i in np.flatnonzero((energy[:-1] > 100) & (np.diff(energy) > 1) & (np.diff(barns) > 0)):
        slope = np.log(barns[i + 2] / barns[i + 1]) / np.log(energy[i + 2] / energy[i + 1])
        barns = np.insert(barns, i + 1, barns[i + 1] * (energy[i] / energy[i + 1]) ** slope)
        energy = np.insert(energy, i + 1, energy[i])
    # A point close to an edge would pass its rounding error to the parabolas.
    edges = energy[1:][np.diff(energy) == 0]
    distance = np.abs(np.log(energy[:, None] / edges)).min(axis=1, initial=1)
    kept = (distance == 0) | (distance > 0.02) | (energy == energy[0])
    return energy[kept], barns[kept]


def knot_rows(xcom: Path, process: str, tolerance: float) -> Iterator[str]:
    """One row of {keV, barn} for each element. An absorption edge is two knots of one energy."""
    with h5py.File(xcom) as file:
        for z in range(1, HEAVIEST + 1):
            energy, barns = read_element(file[f"Z{z:03}"], process)
            knots = []
            for part in np.split(np.arange(len(energy)), np.flatnonzero(np.diff(energy) == 0) + 1):
                x, y = refined(np.log(energy[part]), np.log(barns[part]))
                # Below 0.01 barn an electron, the process is a small part of the total.
                allowed = np.where(y > np.log(0.01 * z), tolerance, 0.03)
                knots += [f"{{{np.exp(x[i]):.5g},{np.exp(y[i]):.4g}}}," for i in thinned(x, y, allowed)]
            yield "".join(knots)
