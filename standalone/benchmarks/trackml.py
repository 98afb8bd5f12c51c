"""Measures `bunchtrain track --detector trackml` on the challenge's events, and beside ACTS on its own."""

import argparse
import json
import resource
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import BenchmarkError, Runner, Times
from .trackml_judge import judge_by_hits, judge_by_parameters, particles_of, tracks_of

NOT_RECONSTRUCTION = ("TrackMlSource", "TrackMlScore", "TrackMlWriter", "TrackParameterWriter", "Hdf5Writer")


def prefixes_in(folder: Path) -> list[Path]:
    return sorted({folder / file.name.partition("-hits.csv")[0] for file in folder.glob("*-hits.csv*")})


def track(runner: Runner, events: Path, options: list[str]) -> tuple[Times, dict[str, Any]]:
    """CPU seconds an event, of the whole process and of seeding, finding and fitting; and the summary."""
    summary: dict[str, Any] = {}

    def children_cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def measure() -> Times:
        start = children_cpu()
        summary.update(
            runner.bunchtrain("track", events, "--detector", "trackml", "--threads", "1", *options)[1]
        )
        modules = summary["modules"].values()
        tracking = sum(module["cpu_s"] for module in modules if module["type"] not in NOT_RECONSTRUCTION)
        return {
            "process": (children_cpu() - start) / summary["events"],
            "tracking": tracking / summary["events"],
        }

    return runner.best_of(measure)[0], summary


def challenge_event(runner: Runner, prefix: Path, options: list[str]) -> Iterator[Figure]:
    times, summary = track(runner, prefix, options)
    if "score" in summary["modules"]:
        yield Figure("normalised score", summary["modules"]["score"]["results"]["score"], "", at_least=0.8)
        return
    tracks = tracks_of(runner.out / "track_parameters.csv")
    rates = judge_by_parameters(tracks, list(particles_of(prefix).values()))
    yield Figure(f"found, of {rates.findable} particles", 100 * rates.efficiency, "%", at_least=92)
    yield Figure("prompt tracks that match no particle", 100 * rates.fakes, "%", at_most=5)
    yield Figure("prompt tracks that are duplicates", 100 * rates.duplicates, "%", at_most=2)
    yield Figure("seeding, finding and fitting", times["tracking"], "CPU s")
    yield Figure("whole process", times["process"], "CPU s", at_most=1)


def beside_acts(runner: Runner, folder: Path, options: list[str]) -> Iterator[Figure]:
    times, _ = track(runner, folder, ["--overlay", "uniform_2t", *options])
    for least_pt in (1, 0.5):
        theirs, ours = (
            judge_by_hits(tracks, prefixes_in(folder), least_pt)
            for tracks in (folder / "acts_tracks.csv", runner.out / "submission.csv")
        )
        name = f"efficiency above {least_pt} GeV"
        yield Figure(f"ACTS: {name}", 100 * theirs.efficiency, "%")
        yield Figure(f"ours: {name}", 100 * ours.efficiency, "%", at_least=round(100 * theirs.efficiency, 3))
    for name, rates in (("ACTS", theirs), ("ours", ours)):
        yield Figure(f"{name}: fakes", 100 * rates.fakes, "%")
        yield Figure(f"{name}: duplicates", 100 * rates.duplicates, "%")
    peer_seconds = sum(json.loads((folder / "acts_times.json").read_text()).values())
    yield Figure("ACTS: seeding, finding and fitting, an event", peer_seconds, "CPU s")
    yield Figure("ours: seeding, finding and fitting, an event", times["tracking"], "CPU s")
    yield Figure("speed over ACTS's", peer_seconds / times["tracking"], "x", at_least=5)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m standalone.benchmarks.trackml", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the challenge's events, or those of acts_peer")
    parser.add_argument("--build", type=Path, default="build", help="a release build folder")
    parser.add_argument("--instruction-set", default="x86-64-v3")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each job; the fastest counts")
    parser.add_argument("--overlay", action="append", default=[], help="patches the job")
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a bar is missed")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not prefixes_in(arguments.folder):
        parser.error("--rounds must be positive, and the folder must hold events")
    options = [word for overlay in arguments.overlay for word in ("--overlay", overlay)]
    missed = 0
    with tempfile.TemporaryDirectory(prefix="bunchtrain-bench-") as scratch:
        runner = Runner(arguments.build, Path(scratch), arguments.rounds, 1, arguments.instruction_set)
        groups = {
            prefix.name: challenge_event(runner, prefix, options) for prefix in prefixes_in(arguments.folder)
        }
        if (arguments.folder / "acts_times.json").exists():
            groups = {"Beside ACTS, one thread": beside_acts(runner, arguments.folder, options)}
        try:
            for title, figures in groups.items():
                print(title)
                for figure in figures:
                    print(figure, flush=True)
                    missed += figure.missed
        except (BenchmarkError, OSError) as error:
            print(f"benchmarks: {error}", file=sys.stderr)
            return 1
    return 1 if missed and arguments.check else 0


if __name__ == "__main__":
    sys.exit(main())
