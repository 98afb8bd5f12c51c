"""pp -> Z at NLO to hadrons: its pT beside ATLAS's data, and its speed beside Pythia's."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from .figures import Figure
from .generator import measure
from .lep_peers import LepPeers
from .runner import Runner

JOB: dict[str, Any] = {"include": ["pp_z.json"]}
# The leptons are the same, in a third of the time.
WITHOUT_HADRONS = {**JOB, "modules": {"hadronise": None, "decays": None, "analysis": {"input": "remnants"}}}
COMPARED_EVENTS = 5_000_000
TIMED_EVENTS = 30_000
PYTHIA_EVENTS = 2_000
# In GeV, with the largest difference that a bin may have, in percent.
RANGES = ((0, 30, 10), (30, 200, 25))


def transverse_momentum(runner: Runner) -> Iterator[Figure]:
    _, summary = runner.job({**WITHOUT_HADRONS, "events": runner.scaled(COMPARED_EVENTS)})
    bins = summary["modules"]["analysis"]["results"]["ratios"]["atlas19_z_pt"]
    for start, end, percent in RANGES:
        inside = [each for each in bins if start <= each[0] < end]
        low, high, ratio, error = max(inside, key=lambda each: abs(each[2] - 1))
        name = f"worst of {start}-{end} GeV: {low:g}-{high:g} GeV, +- {100 * error:.1f}%"
        yield Figure(name, 100 * (ratio - 1), "% off", at_least=-percent, at_most=percent)


def speed(runner: Runner, peers: LepPeers) -> Iterator[Figure]:
    job = {**JOB, "events": runner.scaled(TIMED_EVENTS), "modules": {"analysis": None}}
    program = peers.compile("TimePythia.cc", runner.scratch)
    ours, pythia = runner.best_of(
        partial(measure, runner, job), partial(peers.time_pythia, program, runner.scaled(PYTHIA_EVENTS), "pp")
    )
    yield Figure("Pythia: generation", 1e3 / pythia["generation"], "kHz")
    yield Figure("generation", 1e3 / ours["generation"], "kHz")
    yield Figure("over Pythia", pythia["generation"] / ours["generation"], "x", at_least=8)
    for label in ("hard", "shower", "remnants", "hadronise", "decays"):
        yield Figure(label, ours[label], "us/event")
