"""Any values in the columns of an HDF5 file are used or refused by the modules that read them."""

import shutil
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest

from tests.standalone.program import Program

Modules = dict[str, dict[str, Any]]

SETUP = {"detector": {"name": "mkfit-toy"}, "geometry": {"file": "sampling_calorimeter.gdml"}}
BEAM: Modules = {"gun": {"type": "BeamGun", "energy": "50 MeV", "direction": [1, 0, 0]}}
GUN: Modules = {"gun": {"type": "ParticleGun", "multiplicity": 5}, "hits": {"type": "TrackerSimulation"}}
SEEDS = GUN | {"seeds": {"type": "TruthSeeds"}}
HARD: Modules = {"hard": {"type": "Annihilation"}}
SHOWER = HARD | {"shower": {"type": "DipoleShower", "input": "hard"}}
HADRONS = SHOWER | {"hadrons": {"type": "ClusterHadroniser", "input": "shower"}}


def each_of(*types: str) -> Modules:
    return {name.lower(): {"type": name, "input": "source"} for name in types}


# The modules that make a file, the products that it keeps, and the modules that read those.
STAGES: dict[str, tuple[Modules, list[str], Modules]] = {
    "seeding": (GUN, [], each_of("TruthSeeds", "TruthHitGroups", "SeedFinder")),
    "tracking": (SEEDS, ["hits.hits", "seeds"], each_of("TrackFinder")),
    "tracks": (
        SEEDS | {"tracks": {"type": "TrackFinder"}},
        [],
        each_of(
            "TrackValidator",
            "TrackCsvWriter",
            "MkFitWriter",
            "TrackLabeller",
            "HitMasker",
            "FinalFit",
            "V0Finder",
        ),
    ),
    "shower": (HARD, [], each_of("DipoleShower", "LheWriter")),
    "hadronisation": (SHOWER, ["shower"], each_of("ClusterHadroniser")),
    "decays": (HADRONS, ["hadrons"], each_of("HadronDecays")),
    "particles": (
        HADRONS,
        ["hadrons", "hard.info"],
        each_of("TrackerSimulation", "LepAnalysis", "JetFinder", "HepMC3Writer"),
    ),
    "transport": (BEAM, [], each_of("EmTransport")),
}


def odd_values(column: Any) -> list[float]:
    if column.dtype.kind == "f":
        return [np.nan, np.inf, -1e30, 0]
    return [np.iinfo(column.dtype).max, np.iinfo(column.dtype).min, 0, 3]


def columns_in(path: Path) -> list[str]:
    names: list[str] = []
    with h5py.File(path) as file:
        file.visititems(lambda name, item: names.append(name) if getattr(item, "size", 0) else None)
    # Of a covariance, one element on the diagonal and one beside it will do.
    skipped = [name for name in names if "/cov_" in name and not name.endswith(("cov_z_z", "cov_y_x"))]
    return [name for name in names if name not in skipped and not name.endswith("offsets")]


@pytest.mark.large
@pytest.mark.parametrize(("makers", "kept", "readers"), STAGES.values(), ids=STAGES)
def test_odd_values(program: Program, makers: Modules, kept: list[str], readers: Modules) -> None:
    job = {"events": 2, "threads": 1, "setup": SETUP}
    writer = {"hdf5": {"type": "Hdf5Writer", "products": kept}}
    clean = program.produce("run", program.write("make.json", job | {"modules": makers | writer}), out="made")
    source = {"source": {"type": "Hdf5Source", "file": "in.h5"}}
    program.write("read.json", job | {"modules": source | readers})
    shutil.copy(clean.folder / "events.h5", program.folder / "in.h5")
    program.produce("run", "read.json")

    faults = []
    for name in columns_in(clean.folder / "events.h5"):
        for choice in range(4):
            shutil.copy(clean.folder / "events.h5", program.folder / "in.h5")
            with h5py.File(program.folder / "in.h5", "r+") as file:
                value = odd_values(file[name])[choice]
                file[name][choice % 2 :: 2] = value
            caps = ["prlimit", "--cpu=3", f"--as={2 << 30}"]
            result = program.call("run", "read.json", "--out", "out", through=caps)
            if result.returncode not in (0, 2):
                faults.append(f"{name} = {value}: status {result.returncode} {result.stderr[:150]}")
    assert not faults, "\n".join(faults)
