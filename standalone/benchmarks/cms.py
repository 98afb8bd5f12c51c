"""Tracking in CMS's Phase-1 layers, beside mkFit's whole pass."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from . import pileup
from .figures import Figure
from .mkfit import CMS_GEOMETRY, MkFit
from .runner import BenchmarkError, Runner, Times, score
from .tracking import PASSES

INITIAL_STEP = Path("iterations", "mkfit-phase1-initialStep.json")  # from the event file's folder


def our_pass(runner: Runner, events: Path, tracks: Path, *options: str | Path) -> Times:
    """Microseconds per seed. Our whole pass ends with the final fit, which mkFit's lacks."""
    _, summary = runner.bunchtrain(
        "track", events, "--detector", "cms-phase1", "--threads", "1", "--tracks-csv", tracks, *options
    )
    seeds = summary["modules"]["tracking"]["results"]["seeds"]
    return {"seeds": seeds, "pass": 1e6 * pileup.seconds_in(summary, pileup.RECONSTRUCTION) / seeds}


def beside_peer(
    runner: Runner, events: Path, program: Path, scorer: Path, samples: Path | None
) -> Iterator[Figure]:
    peer = MkFit(program, events, geometry=CMS_GEOMETRY)
    csv = {name: runner.scratch / f"{name}.csv" for name in ("theirs", "ours", "initial")}
    theirs, ours, chain = runner.best_of(
        partial(peer.times, PASSES),
        partial(our_pass, runner, events, csv["ours"]),
        partial(pileup.time_per_track, runner, samples),
    )
    if ours["seeds"] != theirs["seeds"]:
        raise BenchmarkError(f"mkFit took {theirs['seeds']:.0f} seeds, and bunchtrain {ours['seeds']:.0f}")

    def rates(name: str, tracks: Path, efficiency: float, fakes: float) -> Iterator[Figure]:
        scores = score(scorer, events, tracks)
        yield Figure(
            f"{name}: seeded efficiency", 100 * scores["seeded_efficiency"], "%", at_least=efficiency
        )
        yield Figure(f"{name}: fakes", 100 * scores["fake_rate"], "%", at_most=fakes)

    peer.write_tracks(csv["theirs"])
    yield from (figure.without_bar() for figure in rates("mkFit", csv["theirs"], 0, 100))
    yield from rates("ours", csv["ours"], efficiency=97, fakes=1)

    their_pass = theirs["build"] + theirs["fit"]
    yield Figure("whole pass, mkFit", their_pass, "us/seed")
    yield Figure("of that, the search", theirs["search"], "us/seed")
    yield Figure("whole pass", ours["pass"], "us/seed")
    yield Figure("whole pass, speed over mkFit", their_pass / ours["pass"], "x", at_least=6)

    if (step := events.parent / INITIAL_STEP).exists():
        [initial] = runner.best_of(partial(our_pass, runner, events, csv["initial"], "--iteration", step))
        yield from rates("CMS's initial step", csv["initial"], efficiency=90.1, fakes=2)
        yield Figure("CMS's initial step: whole pass", initial["pass"], "us/seed")

    for name, bar in (("final fit", 0.1), ("hits to tracks", 2)):
        yield Figure(f"65 collisions: {name}", chain[name], "us/track")
        yield Figure(
            "the same, over mkFit's search of a seed", chain[name] / theirs["search"], "x", at_most=bar
        )
