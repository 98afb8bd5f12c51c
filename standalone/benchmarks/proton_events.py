"""Proton collisions at hadron level: what they conserve, and how they compare with Pythia's."""

import json
import math
import re
import shlex
import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from .event_records import EventCheck, check_events
from .figures import Figure
from .lep_peers import LepPeers
from .madgraph import MadGraph
from .runner import BenchmarkError, Runner, execute

SQRT_S = 13000
PROCESSES = ["p p > e+ e-", "p p > e+ e- j", "p p > ta+ vt j", "p p > t t~", "p p > j j"]
EVENTS_PER_FILE = 5000  # some 300 MB
JET_PT_EDGES = [30, 40, 50, 70, 100, 150, math.inf]


def records(runner: Runner) -> Iterator[Figure]:
    events = runner.scaled(100_000 // len(PROCESSES))
    checks: list[EventCheck] = []
    retries = 0
    for process in PROCESSES:
        hard = {"process": process, "adaptation": {"precision": 0.02}}
        modules = {"hard": hard, "store": {"type": "Hdf5Writer", "input": "decays"}}
        job = {"include": ["pp_partons.json", "overlays/hadrons.json"], "threads": 1, "modules": modules}
        for first in range(0, events, EVENTS_PER_FILE):
            part = {"first_event": first, "events": min(EVENTS_PER_FILE, events - first)}
            summary = runner.job(job | part)[1]["modules"]
            retries += sum(summary[label]["results"]["retries"] for label in ("remnants", "hadronise"))
            checks.append(check_events(runner.out / "events.h5", SQRT_S, protons=2))
    asked = events * len(PROCESSES)
    worst = float(np.max([check.worst_momentum for check in checks]))
    yield Figure("events", asked, "")
    yield Figure("lost", asked - sum(check.events for check in checks), "", at_most=0)
    yield Figure(
        "wrong charge or baryon number, or partons", sum(check.faults for check in checks), "", at_most=0
    )
    yield Figure("worst four-momentum, over sqrt(s)", 1e12 * worst, "1e-12", at_most=1000)
    yield Figure("retried", 100 * retries / asked, "%", at_most=0.1)


def rows_of(output: str) -> NDArray[np.float64]:
    """For each event: the leading jet's pT, the charged particles, and those that a tracker sees."""
    rows = re.findall(r"^event (\S+) (\d+) (\d+)$", output, re.MULTILINE)
    if not rows:
        raise BenchmarkError(f"no events were analysed:\n{output}")
    return np.array(rows, dtype=float)


def excess(name: str, ours: SupportsFloat, pythia: SupportsFloat, bar: float) -> Figure:
    return Figure(f"{name}, against Pythia's", 100 * (float(ours) / float(pythia) - 1), "%", -bar, bar)


def differences(ours: NDArray[np.float64], pythia: NDArray[np.float64]) -> Iterator[Figure]:
    # The file has no partons there, so this only shows how many jets the showers push below its cut.
    mine, theirs = (np.mean(rows[:, 0] < JET_PT_EDGES[0]) for rows in (ours, pythia))
    yield excess(f"leading jet below {JET_PT_EDGES[0]} GeV", mine, theirs, math.inf)
    for low, high in pairwise(JET_PT_EDGES):
        mine, theirs = (np.mean((rows[:, 0] >= low) & (rows[:, 0] < high)) for rows in (ours, pythia))
        yield excess(f"leading jet from {low} GeV", mine, theirs, 15)
    for column, name in ((1, "charged particles"), (2, "those in a tracker")):
        mine, theirs = (rows[:, column].mean() for rows in (ours, pythia))
        yield Figure(name, mine, "")
        yield excess(name, mine, theirs, 25)


def beside_pythia(runner: Runner, peers: LepPeers, madgraph: MadGraph) -> Iterator[Figure]:
    events = runner.scaled(20_000)
    file = madgraph.unweighted("p p > e+ e- j", events, scale=91.188).events
    program = peers.compile("LeadingJets.cc", runner.scratch, "-std=c++20", "-lfastjet")
    pythia = rows_of(execute([program, file], peers.environment).output)
    ours = shower(runner, peers, program, file)
    yield Figure("events that we lose", events - len(ours), "", at_most=0)
    yield from differences(ours, pythia)


def shower(runner: Runner, peers: LepPeers, program: Path, file: Path) -> NDArray[np.float64]:
    modules = {"hard": {"file": str(file)}, "pipe": {"type": "HepMC3Writer", "input": "decays", "file": "-"}}
    overlays = ["--overlay", "overlays/hadrons.json", "--overlay", json.dumps({"modules": modules})]
    shutil.rmtree(runner.out, ignore_errors=True)
    command = shlex.join(map(str, runner.command("run", "read_lhe.json", *overlays)))
    rows = runner.scratch / "jets.txt"
    pipe = f"{command} | {shlex.quote(str(program))} > {shlex.quote(str(rows))}"
    execute(["bash", "-o", "pipefail", "-c", pipe], peers.environment)
    return rows_of(rows.read_text())
