"""The whole chain from hits to selected tracks, on collisions with pile-up."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import Runner, Times

RECONSTRUCTION = {"SeedFinder", "TrackFinder", "FinalFit", "TrackSelector", "HitMasker", "TrackMerger"}
PARAMETERS = ("u", "z", "phi", "cot_theta", "q_over_pt")


def run_chain(
    runner: Runner, samples: Path | None, phase: int, collisions: int, events: int
) -> dict[str, Any]:
    """The job's summary, with its peak memory added."""
    modules: dict[str, Any] = {"collisions": {"collisions": collisions}}
    include = ["cms_tracking.json", *(["overlays/cms_phase2.json"] if phase == 2 else [])]
    if samples:
        modules["signal"] = {"type": "HepMC3Source", "file": str(samples / "ttbar.hepmc3.gz")}
        modules["collisions"]["file"] = str(samples / "minbias.hepmc3.gz")
    finished, summary = runner.job(
        {"include": include, "events": runner.scaled(events), "threads": 1, "modules": modules}
    )
    return {**summary, "peak_mib": finished.peak_mib}


def seconds_in(summary: dict[str, Any], types: set[str]) -> float:
    return float(sum(module["cpu_s"] for module in summary["modules"].values() if module["type"] in types))


def per_track(summary: dict[str, Any]) -> Times:
    """Microseconds for each track that is selected in the end. The fits of all the others count too."""
    scale = 1e6 / max(summary["modules"]["tracks"]["results"]["tracks"], 1)
    return {
        "final fit": scale * seconds_in(summary, {"FinalFit"}),
        "hits to tracks": scale * seconds_in(summary, RECONSTRUCTION),
    }


def time_per_track(runner: Runner, samples: Path | None) -> Times:
    return per_track(run_chain(runner, samples, phase=1, collisions=65, events=10))


def rates(name: str, summary: dict[str, Any], efficiency: float, fakes: float) -> Iterator[Figure]:
    results = summary["modules"]["validation"]["results"]
    daughters = summary["modules"]["k0s_validation"]["results"]
    yield Figure(f"{name}: efficiency", 100 * results["efficiency"], "%", at_least=efficiency)
    yield Figure(f"{name}: fakes", 100 * results["fake_rate"], "%", at_most=fakes)
    yield Figure(f"{name}: duplicates", 100 * results["duplicate_rate"], "%", at_most=1)
    yield Figure(f"{name}: K0S daughters", 100 * daughters["efficiency"], "%", at_least=50)
    for part in ("barrel", "endcap", "tilted"):
        if results[part]["tracks"] > 0:
            pulls = [results[part][parameter] for parameter in PARAMETERS]
            plain, core = (
                max(abs(pull[width] - 1) for pull in pulls) for width in ("pull_width", "pull_core_width")
            )
            yield Figure(f"{name}: {part} pulls, |width - 1|", plain, "", at_most=0.1)
            yield Figure(f"{name}: {part}, the same within 5", core, "")
            yield Figure(
                f"{name}: {part} pulls beyond 5", 100 * max(p["pull_tail_share"] for p in pulls), "%"
            )


def chain(runner: Runner, samples: Path | None) -> Iterator[Figure]:
    """`samples` holds the files of lhc_samples.py; without it the collisions are parametrised."""
    summary = run_chain(runner, samples, phase=1, collisions=65, events=50)
    yield from rates("Phase 1, 65", summary, efficiency=92, fakes=3)
    for name, time in per_track(summary).items():
        yield Figure(f"Phase 1, 65: {name}", time, "us/track")

    for collisions in (20, 65, 140, 200):
        name = f"Phase 2, {collisions}"
        summary = run_chain(runner, samples, phase=2, collisions=collisions, events=10)
        per_event = 1e3 / summary["events"]
        yield Figure(f"{name}: hits to tracks", seconds_in(summary, RECONSTRUCTION) * per_event, "ms/event")
        yield Figure(f"{name}: of that, seeding", seconds_in(summary, {"SeedFinder"}) * per_event, "ms/event")
        yield Figure(f"{name}: memory, with the simulation", summary["peak_mib"], "MiB", at_most=953)
    yield from rates("Phase 2, 200", summary, efficiency=90, fakes=5)
