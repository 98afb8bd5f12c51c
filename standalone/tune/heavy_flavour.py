"""Prints the heavy-flavour figures by which the recipe's fixed keys are set. See docs/tune.md."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np

WEAK_BOTTOM = (511, 521, 531, 541, 5122, 5132, 5232, 5332)
CHARGED_D_STAR = 413
FIRST_QUARK_ROW = 3
BEAM_ENERGY = 45.6


def figures(file: Path) -> dict[str, float]:
    with h5py.File(file) as stored:
        weight = stored["products/hard.info/weight"][()]
        particles = stored["products/decays.particles"]
        offsets, codes, parents = (particles[name][()] for name in ("offsets", "pdg_id", "parent"))
        energy = np.sqrt(sum(particles[name][()] ** 2 for name in ("px", "py", "pz", "mass")))
    event = np.repeat(np.arange(weight.size), np.diff(offsets))
    codes = np.abs(codes)
    flavour = codes[offsets[:-1] + FIRST_QUARK_ROW]
    first_of_its_kind = codes[offsets[event] + parents] != codes

    def mean_x(species: tuple[int, ...], quark: int) -> float:
        chosen = np.isin(codes, species) & first_of_its_kind & (flavour[event] == quark)
        return float(np.average(energy[chosen], weights=weight[event[chosen]])) / BEAM_ENERGY

    def pair_rate(quark: int) -> float:
        has_quark = np.bincount(event, codes == quark, weight.size) > 0
        return float(np.average(has_quark[flavour < 4], weights=weight[flavour < 4]))

    return {
        "mean x of weakly decaying b hadrons": mean_x(WEAK_BOTTOM, 5),
        "mean x of D*+ in charm events": mean_x((CHARGED_D_STAR,), 4),
        "g -> c cbar per light event": pair_rate(4),
        "g -> b bbar per light event": pair_rate(5),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m standalone.tune.heavy_flavour", description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="a release build folder")
    parser.add_argument("--overlay", action="append", default=[], help="for lep.json; may be repeated")
    parser.add_argument("--events", default="100000")
    arguments = parser.parse_args()
    store = {"type": "Hdf5Writer", "products": ["decays", "hard.info"]}
    with tempfile.TemporaryDirectory() as folder:
        command = [arguments.build / "bin/bunchtrain", "run", "lep.json", "--events", arguments.events]
        for overlay in (*arguments.overlay, json.dumps({"modules": {"analysis": None, "store": store}})):
            command += ["--overlay", overlay]
        subprocess.run([*command, "--out", folder], stdout=subprocess.DEVNULL, check=True)
        for name, value in figures(Path(folder, "events.h5")).items():
            print(f"{name}: {value:.4f}")


if __name__ == "__main__":
    main()
