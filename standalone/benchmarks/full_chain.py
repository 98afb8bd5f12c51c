"""The whole chain in one job: its mass peaks, and its cost beside that of its stages run alone."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import BenchmarkError, Runner, Times

DEMO_EVENTS = 6000
TIMED_EVENTS = {"full_chain.json": 400, "pp_full_chain.json": 80}
# Label, mass in GeV from the Review of Particle Physics, and the bar in percent.
PEAKS = [("k0s", 0.497611, 1), ("pi0", 0.1349768, 5)]
FURTHER_FIGURES = [
    ("validation", "efficiency", 100, "%"),
    ("validation", "fake_rate", 100, "%"),
    ("k0s", "efficiency_given_tracks", 100, "%"),
    ("k0s", "purity", 100, "%"),
    ("k0s", "mass_resolution_gev", 1000, "MeV"),
    ("k0s", "radius_resolution_mm", 1, "mm"),
    ("k0s", "radius_tail_share", 100, "%"),
    ("pi0", "energy_response", 1, ""),
    ("pi0", "energy_resolution", 100, "%"),
    ("pi0", "phi_resolution_rad", 1000, "mrad"),
]
MEMORY_BAR_MIB = 2e9 / 2**20

PRODUCTS = {
    "collisions": ["collisions.particles", "collisions.beam_spot"],
    "hits": ["hits.hits", "hits.hit_truth"],
    "tracks": ["tracks.tracks"],
    "entry": ["entry.arrivals"],
    "transport": ["transport.calo_hits"],
}
# The labels that each stage reads from a file.
READS = {
    "generator": [],
    "tracker simulation": ["collisions"],
    "tracking": ["collisions", "hits"],
    "V0s and validation": ["collisions", "hits", "tracks"],
    "transport": ["collisions"],
    "clusters and validation": ["entry", "transport"],
}
ITERATIONS = ("initial", "low_pt", "triplet", "detached", "strip")
MEMBERS = {
    "tracker simulation": ["hits"],
    "tracking": ["tracks"],
    "V0s and validation": ["track_truth", "validation", "v0s", "k0s"],
    "transport": ["entry", "transport"],
    "clusters and validation": ["clusters", "pi0"],
}


def stage_of(label: str) -> str:
    if label.startswith(ITERATIONS):
        return "tracking"
    return next((stage for stage, labels in MEMBERS.items() if label in labels), "generator")


def demo(runner: Runner) -> Iterator[Figure]:
    process, summary = runner.job({"include": ["full_chain.json"], "events": runner.scaled(DEMO_EVENTS)})
    yield Figure(f"{summary['events']} events on {summary['threads']} threads", process.seconds, "s")
    yield Figure("peak memory", process.peak_mib, "MiB", at_most=MEMORY_BAR_MIB)
    for label, mass, bar in PEAKS:
        results = summary["modules"][label]["results"]
        offset = 100 * (results.get("peak_gev", 0) / mass - 1)
        yield Figure(f"{label}: peak, from the mass", offset, "%", at_least=-bar, at_most=bar)
        yield Figure(f"{label}: width of the peak", 1000 * results.get("peak_width_gev", 0.0), "MeV")
        yield Figure(f"{label}: efficiency", 100 * results["efficiency"], "%")
    for label, key, factor, unit in FURTHER_FIGURES:
        yield Figure(f"{label}: {key}", factor * summary["modules"][label]["results"][key], unit)


def time_whole(runner: Runner, job: dict[str, Any]) -> Times:
    process, summary = runner.job(job)
    return {"cpu": summary["cpu_s"], "peak": process.peak_mib}


def time_stage(runner: Runner, job: dict[str, Any], stage: str, file: Path) -> Times:
    """With the batch size that the stage gets by itself. Reading the file is not counted."""
    modules = {label: keys for label, keys in job["modules"].items() if stage_of(label) == stage}
    sources = {
        label: {"type": "Hdf5Source", "file": str(file), "products": PRODUCTS[label]}
        for label in READS[stage]
    }
    _, summary = runner.job({**job, "modules": modules | sources})
    if any(summary["modules"][label]["events"] != job["events"] for label in modules):
        raise BenchmarkError(f"the stage '{stage}' did not see every event")
    return {"cpu": sum(summary["modules"][label]["cpu_s"] for label in modules)}


def beside_stages(runner: Runner) -> Iterator[Figure]:
    for name, events in TIMED_EVENTS.items():
        common = {"events": runner.scaled(events), "threads": 1}
        store = {"type": "Hdf5Writer", "products": [name for names in PRODUCTS.values() for name in names]}
        runner.job({"include": [name], **common, "modules": {"store": store}})
        file = (runner.out / "events.h5").replace(runner.scratch / "stages.h5")
        resolved = json.loads((runner.out / "config.json").read_text())
        del resolved["modules"]["store"]
        job = {**common, "setup": resolved["setup"], "modules": resolved["modules"]}
        whole, *stages = runner.best_of(
            partial(time_whole, runner, job),
            *(partial(time_stage, runner, job, stage, file) for stage in READS),
        )
        for stage, times in (("in one job", whole), *zip(READS, stages, strict=True)):
            yield Figure(f"{name}: {stage}", 1000 * times["cpu"] / job["events"], "ms/event")
        total = sum(times["cpu"] for times in stages)
        yield Figure(f"{name}: one job over the sum", whole["cpu"] / total, "x", at_most=1.1)
        yield Figure(f"{name}: peak memory", whole["peak"], "MiB", at_most=MEMORY_BAR_MIB)
