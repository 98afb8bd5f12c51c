"""Makes PDF sets that use the options of LHAPDF's format, for the comparison with it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

Keys = Mapping[str, object]

TABLE: Keys = {
    "AlphaS_Type": "ipol",
    "AlphaS_Qs": [1, 1.2, 1.4, 1.4, 2, 3, 4.75, 4.75, 10, 91, 1000],
    "AlphaS_Vals": [0.5, 0.42, 0.37, 0.36, 0.3, 0.25, 0.22, 0.215, 0.18, 0.118, 0.088],
}
SERIES: Keys = {"AlphaS_Type": "analytic", "AlphaS_Lambda3": 0.33, "AlphaS_Lambda5": 0.21}
# LHAPDF asks for both forms of the starting point.
EQUATION: Keys = {
    "AlphaS_Type": "ode",
    "AlphaS_MZ": 0.118,
    "AlphaS_Reference": 0.118,
    "AlphaS_MassReference": 91.1876,
}
THRESHOLDS: Keys = {
    f"Threshold{quark}": mass
    for quark, mass in {"Down": 0, "Up": 0, "Strange": 0, "Charm": 2.1, "Bottom": 7.3, "Top": 301}.items()
}
VARIANTS: Mapping[str, Keys] = {
    "logcubic": TABLE,
    "log": {**TABLE, "Interpolator": "log", "ForcePositive": 1},
    "linear": {**TABLE, "Interpolator": "linear", "ForcePositive": 2},
    "cubic": {**TABLE, "Interpolator": "cubic"},
    "nearest": {**TABLE, "Extrapolator": "nearest"},
    **{f"series{loops}": {**SERIES, "AlphaS_OrderQCD": loops} for loops in range(6)},
    "series_fixed": {**SERIES, "AlphaS_Lambda4": 0.29, "FlavorScheme": "fixed", "NumFlavors": 4},
    **{f"ode{loops}": {**EQUATION, "AlphaS_OrderQCD": loops, "NumFlavors": 6} for loops in (1, 2, 3)},
    "ode_on_knots": {**EQUATION, "AlphaS_OrderQCD": 4, "MBottom": 4.75, "MTop": 172, "NumFlavors": 6},
    "ode_thresholds": {**EQUATION, **THRESHOLDS, "NumFlavors": 6},
    "ode_from_20": {**EQUATION, "AlphaS_Reference": 0.153, "AlphaS_MassReference": 20},
    "ode_fixed": {**EQUATION, "AlphaS_OrderQCD": 2, "FlavorScheme": "fixed", "NumFlavors": 4},
    "ode_own_knots": {**EQUATION, "AlphaS_Qs": TABLE["AlphaS_Qs"], "MCharm": 1.4, "MBottom": 4.75},
}


def write_set(folder: Path, member: str, keys: Keys) -> Path:
    """Puts the text of a member into a new set of the folder's name."""
    flavours = sorted(map(int, member.split("---")[1].strip().splitlines()[2].split()))
    common = {"Format": "lhagrid1", "DataVersion": 1, "NumMembers": 1, "Flavors": flavours}
    folder.mkdir()
    info = "".join(f"{key}: {value}\n" for key, value in {**common, **keys}.items())
    (folder / f"{folder.name}.info").write_text(info)
    (folder / f"{folder.name}_0000.dat").write_text(member)
    return folder


def rough_member(seed: int, shortest_block: int) -> str:
    """Values of both signs and many sizes, shuffled flavours, short blocks, and a last x below 1."""
    random = np.random.default_rng(seed)
    x = np.sort(10 ** random.uniform(-7, -0.05, 30))
    flavours = random.permutation([-6, -4, -3, -2, -1, 1, 2, 3, 5, 21, 22])
    lines = ["Format: lhagrid1", "---"]
    for q in (
        [1, 1.1, 1.4],
        np.linspace(1.4, 2, shortest_block).tolist(),
        [2, 3, 4, 4.75],
        [4.75, 20, 300, 1000, 9000],
    ):
        values = random.uniform(-0.2, 1, (len(x) * len(q), len(flavours))) * np.logspace(-5, 2, len(flavours))
        lines += [*(" ".join(map(str, row)) for row in (x, q, flavours, *values)), "---"]
    return "\n".join(lines) + "\n"


def synthetic_sets(scratch: Path) -> Iterator[Path]:
    for seed, (name, keys) in enumerate(VARIANTS.items()):
        # LHAPDF's "cubic" divides by zero in a block of two knots.
        yield write_set(scratch / name, rough_member(seed, 3 if name == "cubic" else 2), keys)


def pythia_sets(pythia: Path, scratch: Path) -> Iterator[Path]:
    """Pythia's grids in LHAPDF's format, which come without a description, and some without the last line."""
    for file in sorted((pythia / "share" / "Pythia8" / "pdfdata").glob("*.dat")):
        member = file.read_text(errors="replace")
        if "lhagrid1" in member[:1000]:
            closed = member.rstrip().removesuffix("---").rstrip() + "\n---\n"
            yield write_set(scratch / f"pythia_{file.stem}", closed, TABLE)
