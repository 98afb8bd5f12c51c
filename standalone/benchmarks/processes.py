"""The tree-level generator on its own: cross sections, and the cost of each process."""

import csv
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import Runner

# With the number of events, which is smaller where they are slow.
PROCESSES = {
    "p p > e+ e-": 100_000,
    "p p > e+ e- j": 100_000,
    "p p > e+ e- j j": 20_000,
    "p p > e+ e- j j j": 20_000,
    "p p > e+ e- j j j j": 5_000,
    "p p > mu+ vm j j": 20_000,
    "p p > t t~": 100_000,
    "p p > t t~ j": 20_000,
    "p p > t t~ j j": 20_000,
    "p p > t t~ j j j": 5_000,
    "p p > j j": 100_000,
    "p p > j j j": 20_000,
    "p p > j j j j": 20_000,
    "p p > j j j j j": 5_000,
    "e+ e- > j j j j": 20_000,
}
LEPTON_ENERGY = 500


def job(events: int, **hard: object) -> dict[str, Any]:
    return {"include": ["pp_partons.json"], "events": events, "threads": 1, "modules": {"hard": hard}}


def cross_sections(runner: Runner, reference: Path) -> Iterator[Figure]:
    with (reference / "cross_sections.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        keys = {
            "process": row["process"],
            "pdf": str(reference / "pdf" / "CT14lo"),
            "scale": float(row["mu_GeV"]),
        }
        results = runner.job(job(1, **keys))[1]["modules"]["hard"]["results"]
        ours, theirs = results["cross_section_pb"], float(row["sigma_pb"])
        allowed = max(1, 300 * math.hypot(results["error_pb"], float(row["error_pb"])) / theirs)
        yield Figure(row["process"], ours, "pb")
        yield Figure("  error", 100 * results["error_pb"] / ours, "%", at_most=0.3)
        yield Figure(f"  off {theirs} pb by", 100 * abs(ours / theirs - 1), "%", at_most=round(allowed, 2))


def unweighting(runner: Runner) -> Iterator[Figure]:
    cold, _ = runner.job(job(1, process="p p > e+ e- j j"))
    yield Figure("first Z + 2 jets event", cold.seconds, "s", at_most=10)
    for process, count in PROCESSES.items():
        keys: dict[str, object] = {} if process.startswith("p") else {"sqrt_s": LEPTON_ENERGY}
        if runner.scale < 1:  # a trial run; the set-up would be most of it
            trials = runner.scaled(400_000)
            keys["adaptation"] = {"training_trials": trials, "max_trials": trials, "overweight_share": 0.3}
        _, summary = runner.job(job(runner.scaled(count), process=process, **keys))
        results = summary["modules"]["hard"]["results"]
        yield Figure(
            f"{process} ({results['helicities']})", summary["events"] / summary["cpu_s"] / 1e3, "kHz"
        )
        yield Figure("  set-up", summary["init_s"], "s")
        yield Figure("  error", 100 * results["error_pb"] / results["cross_section_pb"], "%")
        yield Figure("  unweighting efficiency", 100 * results["unweighting_efficiency"], "%")
        yield Figure("  overweight", 100 * results["overweight_share"], "%", at_most=1)
        yield Figure("  effective sample size", 100 * results["effective_sample_share"], "%", at_least=95)
