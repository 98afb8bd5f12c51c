"""Adds an archive of samples in today's formats: `.venv/bin/python -m tests.samples.make`."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from tests.samples.archives import ARCHIVES, SAMPLES, pack
from tests.standalone.faults import call_watched
from tests.standalone.program import Output, Program
from tests.standalone.trackml_files import write_event, write_sensors


def run(program: Program, name: str, job: dict[str, Any]) -> Output:
    return program.produce("run", program.write("job.json", {"digest": True, "threads": 1, **job}), out=name)


def make_chain(program: Program) -> None:
    """Most products, analysers and tables. Takes the first seed that leaves no column empty."""
    stored = ["hard.info", "collisions.particles", "beam_spot", "hits", "initial_seeds", "initial.features"]
    stored += [
        "low_pt_mask",
        "tracks.tracks",
        "track_truth",
        "v0s",
        "transport",
        "clusters",
        "jets",
        "groups",
    ]
    lep, lhc = (
        shutil.copy(SAMPLES / f"{name}_measurements-1.json", program.folder) for name in ("lep", "lhc")
    )
    modules = {
        "hard": {"sqrt_s": 20},
        "analysis": {"measurements": lep},
        "lhc": {"type": "LhcAnalysis", "input": "decays", "measurements": lhc},
        "weights": {"type": "WeightSum", "input": "hard"},
        "jets": {"type": "JetFinder", "input": "decays", "min_pt": 1},
        "groups": {"type": "TruthHitGroups", "input": "hits"},
        "initial": {"write_features": True},
        "transport": {"profile": {"bins": 2}, "grids": []},
        "hdf5": {"type": "Hdf5Writer", "products": stored},
        "track_table": {"type": "TrackCsvWriter", "input": "tracks"},
        "parameter_table": {"type": "TrackParameterWriter", "input": "tracks"},
        "hit_table": {"type": "CaloHitCsvWriter", "input": "transport"},
    }
    for seed in range(1, 100):
        job = {"include": ["full_chain.json"], "events": 2, "seed": seed, "modules": modules}
        columns = run(program, "chain", job).datasets()
        if all(values.size > 0 or "/variations/" in name for name, values in columns.items()):
            return
    sys.exit("every seed leaves a column empty")


def make_partons(program: Program) -> None:
    """A saved state, the products of LHE files, a scan, and one job both finished and killed."""
    hard: dict[str, Any] = {
        "type": "HardProcess",
        "process": "p p > t t~",
        "adaptation": {"training_trials": 1000, "precision": 0.2},
        "scale_variations": [[2, 2]],
    }
    lhe = {"type": "LheWriter", "file": "partons.lhe"}
    run(program, "scrap", {"events": 5, "modules": {"hard": hard | {"save_state": "state.json"}, "lhe": lhe}})
    run(program, "loaded", {"events": 1, "modules": {"hard": hard | {"load_state": "state.json"}}})
    copy = {
        "hard": {"type": "LheSource", "file": "partons.lhe"},
        "hdf5": {"type": "Hdf5Writer", "file": "partons.h5"},
    }
    run(program, "scrap", {"first_event": 1, "modules": copy})
    shutil.rmtree(program.folder / "scrap")

    types = ["Hdf5Writer", "LheWriter", "Lheh5Writer", "HepMC3Writer", "WeightSum"]
    modules = {"hard": {"type": "Hdf5Source", "file": "partons.h5"}}
    modules |= {name.lower(): {"type": name} for name in types}
    run(program, "finished", {"batch_size": 2, "commit_interval": 0, "modules": modules})
    killed = program.folder / "killed"
    calls = call_watched(program, killed, "run", "job.json", "--out", killed)[1]
    shutil.rmtree(killed)
    second_commit = [index for index, call in enumerate(calls) if call.is_commit][1]
    call_watched(program, killed, "run", "job.json", "--out", killed, at=second_commit)
    (program.folder / "calls.log").unlink()

    modules = {"hard": modules["hard"], "some": {"type": "Prescale"}}
    job = program.write("scanned.json", {"modules": modules})
    program.produce("scan", job, "--vary", "modules.some.every=1,2", "--threads", 1, out="scan")


def make_trackml(program: Program) -> None:
    write_sensors(program.folder)
    write_event(program.folder / "event1", 1, 2)
    modules = {
        "source": {"type": "TrackMlSource", "files": ["event1-hits.csv"]},
        "seeds": {"type": "TruthSeeds"},
        "tracks": {"type": "TrackFinder"},
        "score": {"type": "TrackMlScore"},
        "submission": {"type": "TrackMlWriter"},
        "hdf5": {"type": "Hdf5Writer", "products": ["hit_ids", "hit_weights", "tracks"]},
    }
    setup = {"detector": {"name": "trackml", "sensors": "detectors.csv"}}
    run(program, "trackml", {"setup": setup, "modules": modules})


def make_python(build: Path, folder: Path) -> None:
    sys.path.insert(0, str(build / "python"))
    import bunchtrain

    halves = bunchtrain.Analyser(lambda batch: {"halves": 0.5 * batch.event_numbers})
    job = {"events": 5, "digest": True, "modules": {"source": {"type": "EmptySource"}}}
    bunchtrain.Job(job).run(folder / "python", modules={"sums": halves})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with the tests")
    parser.add_argument(
        "--renew", action="store_true", help="replace the last archive, if it is in no release"
    )
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    with tempfile.TemporaryDirectory(prefix="bunchtrain-") as scratch:
        # Event files record their inputs' paths, which should say nothing of this machine.
        tree, folder = Path(scratch).resolve() / "tree", Path(scratch).resolve() / "samples"
        for part in ("bin", "lib", "share", "tests/lib"):
            shutil.copytree(build / part, tree / part)
        folder.mkdir()
        program = Program(tree / "bin" / "bunchtrain", folder)
        make_chain(program)
        make_partons(program)
        make_trackml(program)
        make_python(build, folder)
        (folder / "job.json").unlink()
        pack(folder, tree, SAMPLES / f"written-{max(1, len(ARCHIVES) + (not arguments.renew))}.tar.xz")


if __name__ == "__main__":
    main()
