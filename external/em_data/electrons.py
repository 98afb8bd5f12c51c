"""Seltzer and Berger's bremsstrahlung spectra, and the corrections to Urban's transport cross section."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

ELEMENTS = [1, 2, 3, 4, 6, 8, 11, 14, 18, 26, 36, 47, 60, 74, 82, 92, 98]
ENERGIES_MEV = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 1, 1.5, 2, 3, 5]
ENERGIES_MEV += [10, 20, 50, 100, 200, 500, 1000]
SHARES = [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.97, 0.99, 0.999, 1]


def listed(values: Iterable[float]) -> str:
    return "{" + ",".join(f"{value:g}" for value in values) + "}"


def seltzer_berger_rows(bremx: Path) -> Iterator[str]:
    """Part of the table's grid, and the values on it in microbarn."""
    numbers = np.array(
        bremx.read_text(encoding="ascii").split("\n", 4)[4].rstrip("\x1a\n").split(), dtype=float
    )
    rows, columns = int(numbers[0]), int(numbers[1])
    energies, shares, values = np.split(numbers[2:], [rows, rows + columns])
    table = values.reshape(-1, rows, columns)
    table = table[:, np.isin(energies, ENERGIES_MEV)][:, :, np.isin(shares, SHARES)]
    yield f"constexpr double tabulatedZ[]{listed(ELEMENTS)};"
    yield f"constexpr double tabulatedMev[]{listed(ENERGIES_MEV)};"
    yield f"constexpr double tabulatedShares[]{listed(SHARES)};"
    yield f"constexpr std::uint16_t scaledMicrobarns[][{len(ENERGIES_MEV)}][{len(SHARES)}]{{"
    for z in ELEMENTS:
        yield "{" + ",\n".join(listed(np.rint(row * 1e3)) for row in table[z - 1]) + "},"
    yield "};"


def transport_rows(source: Path) -> Iterator[str]:
    path = source / "source/processes/electromagnetic/standard/src/G4UrbanMscModel.cc"
    code = re.sub(r"//[^\n]*", "", path.read_text(encoding="utf-8"))

    def numbers(name: str) -> list[float]:
        body = re.split(rf"\b{name}(?:\[\d+\])+\s*=", code)[1].split(";")[0]
        scales = {"eV": 1e-6, "keV": 1e-3}
        found = re.findall(r"(-?\d+\.?\d*)\s*(?:\*\s*(?:CLHEP::)?(\w+))?", body)
        return [float(value) * scales.get(unit, 1) for value, unit in found]

    energies = numbers("Tdat")
    yield f"constexpr double correctedZ[]{listed(numbers('Zdat'))};"
    yield f"constexpr double correctedMev[]{listed(energies)};"
    yield f"constexpr double barnsAt10Mev[]{listed(numbers('sig0'))};"
    yield f"constexpr double slopesAt10Mev[]{listed(numbers('hecorr'))};"
    for particle in ("electron", "positron"):
        yield f"constexpr double {particle}Divisors[][{len(energies)}]{{"
        yield from (listed(row) + "," for row in np.reshape(numbers(f"c{particle}"), (-1, len(energies))))
        yield "};"
