"""Speed and physics of track finding."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .figures import Figure
from .mkfit import MkFit
from .runner import BenchmarkError, Runner, score

PASSES = 3


def simulated_job(detector: str, gun: dict[str, Any], seed_hits: int, **modules: Any) -> dict[str, Any]:
    return {
        "setup": {"detector": {"name": detector}},
        "modules": {
            "gun": {"type": "ParticleGun", **gun},
            "hits": {"type": "TrackerSimulation"},
            "seeds": {"type": "TruthSeeds", "hits": seed_hits},
            **modules,
        },
    }


def simulate_events(runner: Runner) -> Path:
    """A stand-in for mkFit's dense sample: two events of 10,000 particles in its toy detector."""
    gun = {
        "multiplicity": 10_000,
        "pt_min": 1,
        "eta_min": -2.4,
        "eta_max": 2.4,
        "eta_gap_min": 1,
        "eta_gap_max": 1.4,
    }
    runner.job({"events": 2, **simulated_job("mkfit-toy", gun, 4, writer={"type": "MkFitWriter"})})
    return (runner.out / "events.bin").rename(runner.scratch / "simulated.bin")


def our_scores(runner: Runner, events: Path, scorer: Path, best_hit: bool) -> dict[str, float]:
    csv = runner.scratch / "ours.csv"
    options = ["--set", "modules.tracking.iteration.m_params.bestHit=true"] if best_hit else []
    runner.bunchtrain("track", events, "--detector", "mkfit-toy", "--tracks-csv", csv, *options)
    return score(scorer, events, csv)


def beside_peer(runner: Runner, events: Path, program: Path, scorer: Path) -> Iterator[Figure]:
    for best_hit, kind in ((False, "combinatorial"), (True, "best hit")):
        peer = MkFit(program, events, best_hit)
        ours, theirs = runner.best_of(
            partial(runner.tracking_steps, events, PASSES, *(["--best-hit"] if best_hit else [])),
            partial(peer.times, PASSES),
        )
        if ours["seeds"] != theirs["seeds"]:
            raise BenchmarkError(
                f"mkFit took {theirs['seeds']:.0f} seeds, and bunchtrain {ours['seeds']:.0f}"
            )
        peer.write_tracks(runner.scratch / "theirs.csv")
        their_score = score(scorer, events, runner.scratch / "theirs.csv")
        our_score = our_scores(runner, events, scorer, best_hit)

        figures = [
            Figure(f"{kind}: efficiency, mkFit", 100 * their_score["efficiency"], "%"),
            Figure(f"{kind}: efficiency", 100 * our_score["efficiency"], "%", at_least=99.6),
            Figure(f"{kind}: fakes, mkFit", 100 * their_score["fake_rate"], "%"),
            Figure(f"{kind}: fakes", 100 * our_score["fake_rate"], "%", at_most=0.4),
        ]
        for step, bar in (("build", 6.0), ("fit", 1.5)):
            figures += [
                Figure(f"{kind}: {step}, mkFit", theirs[step], "us/seed"),
                Figure(f"{kind}: {step}", ours[step], "us/seed"),
                Figure(f"{kind}: {step}, speed over mkFit", theirs[step] / ours[step], "x", at_least=bar),
            ]
        # The bars are for the clone engine's job; best hit is there for comparison.
        yield from (figure.without_bar() if best_hit else figure for figure in figures)


def lanes(runner: Runner, events: Path) -> Iterator[Figure]:
    cpu, scalar = runner.best_of(
        *(partial(runner.tracking_steps, events, PASSES, "--backend", name) for name in ("cpu", "scalar"))
    )
    for step, bar in (("build", 2.5), ("fit", 5.0)):
        yield Figure(f"{step}, scalar", scalar[step], "us/seed")
        yield Figure(f"{step}, cpu", cpu[step], "us/seed")
        yield Figure(f"{step}, cpu over scalar", scalar[step] / cpu[step], "x", at_least=bar)


def paper_setup(runner: Runner) -> Iterator[Figure]:
    """Cerati et al., "Kalman Filter Tracking on Parallel Architectures" (2015)."""
    gun = {"multiplicity": 20_000, "pt_min": 0.5, "pt_max": 10, "eta_min": -1, "eta_max": 1}
    for best_hit, kind, bars in (
        (True, "best hit", {90: 70, 60: 93}),
        (False, "combinatorial", {90: 85, 60: 95}),
    ):
        tracking = {"type": "TrackFinder", "iteration": {"m_params": {"bestHit": best_hit}}}
        job = simulated_job("toy-barrel", gun, 3, tracking=tracking, validation={"type": "TrackValidator"})
        modules = runner.job({"events": runner.scaled(5), "threads": 1, **job})[1]["modules"]
        for percent, bar in bars.items():
            share = modules["validation"]["results"][f"share_{percent}_percent_hits"]
            yield Figure(f"{kind}: tracks with {percent}% of their hits", 100 * share, "%", at_least=bar)
        seconds = modules["tracking"]["cpu_s"] / modules["tracking"]["results"]["seeds"]
        yield Figure(f"{kind}: build and fit", 1e6 * seconds, "us/seed")


def pulls(runner: Runner) -> Iterator[Figure]:
    """Of 100,000 positive pions: with both charges, a bias from the energy loss would cancel."""
    gun = {"multiplicity": 200, "pt_min": 0.5, "pt_max": 10, "eta_min": -2.4, "eta_max": 2.4, "charge": 1}
    job = simulated_job(
        "mkfit-toy", gun, 4, tracking={"type": "TrackFinder"}, validation={"type": "TrackValidator"}
    )
    for material, overlays in (("no material", []), ("material", ["overlays/material.json"])):
        summary = runner.job({"include": overlays, "events": runner.scaled(500), **job})[1]
        for part in ("barrel", "endcap"):
            results = summary["modules"]["validation"]["results"][part]
            five = [results[name] for name in ("u", "z", "phi", "cot_theta", "q_over_pt")]
            bias = max(abs(parameter["pull_mean"]) for parameter in five)
            misfit = max(abs(parameter["pull_width"] - 1) for parameter in five)
            yield Figure(f"{part}, {material}: largest |mean|", bias, "", at_most=0.05)
            yield Figure(f"{part}, {material}: largest |width - 1|", misfit, "", at_most=0.05)
