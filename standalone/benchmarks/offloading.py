"""A Geant4 application with and without the offload: its physics, its speed, and its extremes."""

import json
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import BenchmarkError, Runner, execute
from .shower_runs import EmReference, Mean, data_variables
from .showers import deviation

Run = dict[str, Any]


@dataclass(frozen=True)
class Application:
    """The program g4_offload; offload/Options.h lists its options."""

    build: Path
    scratch: Path

    def setting(self, name: str) -> Path:
        """A path that CMake has found."""
        lines = (self.build / "CMakeCache.txt").read_text().splitlines()
        return next(Path(line.split("=", 1)[1]) for line in lines if line.startswith(f"{name}:"))

    @property
    def geant4(self) -> Path:
        return self.setting("BT_GEANT4_CONFIG").parents[1]

    def runs(self, **options: Any) -> list[Run]:
        files = self.scratch / "options.json", self.scratch / "results.json"
        files[0].write_text(json.dumps(options))
        execute([self.build / "bin" / "g4_offload", *files], data_variables(self.geant4))
        runs: list[Run] = json.loads(files[1].read_text())
        return runs


def digests(run: Run) -> list[str]:
    return [event["digest"] for event in run["events"]]


def faults(run: Run) -> set[str]:
    return {fault for event in run["events"] for fault in event["faults"]}


def imbalance(run: Run) -> float:
    totals = run["totals"]
    return abs(
        float((totals["deposited"] + totals["returned"] + totals["left_world"]) / totals["handed"]) - 1
    )


def mean_of(values: list[float]) -> Mean:
    return Mean(statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values)))


def barrel(runner: Runner, reference: EmReference, offload: dict[str, Any] | None) -> dict[str, Any]:
    common = {"regions": ["Ecal"], "backend": "cpu", "instruction_set": runner.instruction_set}
    return {
        "gdml": str(reference.folder / "setups" / "siw_barrel.gdml"),
        "regions": {"Ecal": ["Calorimeter"]},
        "energy": 10_000,
        "offload": None if offload is None else common | offload,
    }


def beside_geant4(runner: Runner, reference: EmReference) -> Iterator[Figure]:
    application = Application(runner.build, runner.scratch)
    sides: list[tuple[dict[str, Any] | None, int]] = [(None, 1), ({}, 2)]
    for particle, events, percent, speed in [("e-", 300, 1, 2.5), ("pi-", 1500, 3, 1)]:
        theirs, ours = (
            application.runs(
                **barrel(runner, reference, offload),
                particle=particle,
                manager="task",
                threads=2,
                runs=[{"events": max(runner.scaled(events * factor), 2)}],
            )[0]
            for offload, factor in sides
        )
        visible = [mean_of([event["visible"] for event in run["events"]]) for run in (ours, theirs)]
        rates = [len(run["events"]) / run["wall_s"] for run in (ours, theirs)]
        for name, mean, rate in zip(("offloaded", "Geant4 alone"), visible, rates, strict=True):
            yield Figure(f"{particle}, {name}: visible energy", mean.value, "MeV")
            yield Figure(f"{particle}, {name}: its error", mean.error, "MeV")
            yield Figure(f"{particle}, {name}: events a second", rate, "")
        yield deviation(f"{particle}: visible energy over Geant4's", visible[0], visible[1], percent)
        yield Figure(f"{particle}: speed over Geant4's", rates[0] / rates[1], "x", at_least=speed)


# Each has the events of the first, and must give its hits.
SAME_EVENTS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "serial": ({}, {}),
    "serial again": ({}, {}),
    "task, 1 thread": ({"manager": "task", "threads": 1}, {}),
    "task, 2 threads": ({"manager": "task", "threads": 2}, {}),
    "task, 64 threads": ({"manager": "task", "threads": 64}, {}),
    "mt, 64 threads": ({"manager": "mt", "threads": 64}, {}),
    "1,000 slots": ({"manager": "task", "threads": 2}, {"slots": 1000}),
    **{
        f"flush at {threshold}": (
            {"manager": "task", "threads": 2},
            {"flush_threshold": threshold, "track_buffer": 200, "hit_buffer": 2000},
        )
        for threshold in (0.1, 0.3, 0.8, 1)
    },
}
OTHER_EVENTS: dict[str, dict[str, Any]] = {
    "100 GeV": {"energy": 100_000, "runs": [{"events": 4}]},
    "100 primaries": {"multiplicity": 100, "runs": [{"events": 2}]},
    "two runs, 0 and 5 T": {
        "field_shape": "uniform",
        "runs": [{"events": 8}, {"events": 8, "tesla": [0, 0, 5]}],
    },
}


def sweep(runner: Runner, reference: EmReference) -> Iterator[Figure]:
    application = Application(runner.build, runner.scratch)
    pions = {"particle": "pi-", "energy": 3000, "runs": [{"events": 64}]}
    points = {name: (pions | options, offload) for name, (options, offload) in SAME_EVENTS.items()}
    points |= {
        name: ({"manager": "task", "threads": 2} | options, {}) for name, options in OTHER_EVENTS.items()
    }
    finished: dict[str, list[Run]] = {}
    for name, (options, offload) in points.items():
        try:
            finished[name] = application.runs(**barrel(runner, reference, offload) | options, check=True)
        except BenchmarkError as error:
            print(f"  {name}: {str(error)[-2000:]}")
    runs = [run for own in finished.values() for run in own]
    for fault in set().union(*map(faults, runs)):
        print(f"  {fault}")
    yield Figure("finished", len(finished), "points", at_least=len(points))
    yield Figure(
        "with a faulty step, or an orphan or cyclic parent",
        sum(bool(faults(run)) for run in runs),
        "runs",
        at_most=0,
    )
    yield Figure("worst energy balance", 1e6 * max(map(imbalance, runs), default=math.nan), "ppm", at_most=1)
    kinds = {tuple(digests(finished[name][0])) for name in SAME_EVENTS if name in finished}
    yield Figure("other hits for the same seed", len(kinds) - 1, "points", at_most=0)
