"""The e+e- generator: its speed beside Pythia's, its agreement with data, and its events in Rivet."""

import json
import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .event_records import check_events, fixed_order_moments
from .figures import Figure
from .lep_peers import LepPeers, warnings_in
from .lep_reference import LepReference
from .runner import Runner, Times, execute

LEP = {"include": ["lep.json"]}
GENERATION = {**LEP, "modules": {"analysis": None}}
TIMED_EVENTS = 200_000
PYTHIA_EVENTS = 10_000
SCORED_EVENTS = 30_000
YIELDS = {"pi+": "211", "K+": "321", "proton": "2212", "Lambda": "3122"}


def measure(runner: Runner, job: dict[str, Any]) -> Times:
    """Times are microseconds for an event."""
    process, summary = runner.job({"events": runner.scaled(TIMED_EVENTS), "threads": 1, **job})
    each = 1e6 / summary["events"]
    return {
        **{label: each * module["cpu_s"] for label, module in summary["modules"].items()},
        "generation": each * summary["cpu_s"],
        "loop": each * summary["wall_s"],
        "peak": process.peak_mib,
    }


def speed(runner: Runner, peers: LepPeers | None) -> Iterator[Figure]:
    widest = runner.widest()
    runners = [runner] if runner.instruction_set in ("auto", widest.instruction_set) else [runner, widest]
    contenders = [partial(measure, each, job) for each in runners for job in (GENERATION, LEP)]
    if peers:
        program = peers.compile("TimePythia.cc", runner.scratch)
        contenders.append(partial(peers.time_pythia, program, runner.scaled(PYTHIA_EVENTS)))
    times = runner.best_of(*contenders)
    if peers:
        yield Figure("Pythia: generation", 1e3 / times[-1]["generation"], "kHz")
    for each, alone, analysed in zip(runners, times[::2], times[1::2], strict=False):
        name = each.instruction_set
        yield Figure(f"{name}: generation", 1e3 / alone["generation"], "kHz")
        if peers:
            yield Figure(
                f"{name}: over Pythia", times[-1]["generation"] / alone["generation"], "x", at_least=25
            )
        for label in ("hard", "shower", "hadronise", "decays", "analysis"):
            yield Figure(f"{name}: {label}", alone.get(label, analysed[label]), "us/event")
        yield Figure(
            f"{name}: analysis over generation", analysed["analysis"] / alone["generation"], "x", at_most=1
        )


def files(runner: Runner) -> Iterator[Figure]:
    """What HepMC3 costs, on one thread."""
    events = runner.scaled(10_000)
    for name in ("events.hepmc3", "events.hepmc3.gz"):
        file = runner.scratch / name
        writer = {"type": "HepMC3Writer", "input": "decays", "file": str(file)}
        source = {"type": "HepMC3Source", "file": str(file)}
        written, read = runner.best_of(
            partial(
                measure, runner, {**LEP, "events": events, "modules": {"analysis": None, "file": writer}}
            ),
            partial(measure, runner, {"events": events, "modules": {"file": source}}),
        )
        yield Figure(f"{name}: writing", written["file"], "us/event")
        yield Figure(f"{name}: reading", read["file"], "us/event")
        yield Figure(f"{name}: size", file.stat().st_size / 1e3 / events, "kB/event")
        file.unlink()


def scaling(runner: Runner) -> Iterator[Figure]:
    one, two = runner.best_of(*(partial(measure, runner, {**LEP, "threads": count}) for count in (1, 2)))
    yield Figure("lep.json, 2 threads over 1", one["loop"] / two["loop"], "x", at_least=1.85)
    events = runner.scaled(10_000_000)
    peak = measure(runner, {**LEP, "events": events, "threads": 2})["peak"]
    yield Figure(f"peak memory of {events} events, 2 threads", peak * 2**20 / 1e6, "MB", at_most=300)


def records(runner: Runner) -> Iterator[Figure]:
    """A million events, in ten files; and the hard process at fixed order."""
    stored, size = runner.out / "events.h5", runner.scaled(100_000)
    modules = {"analysis": None, "store": {"type": "Hdf5Writer", "products": ["decays"]}}
    checks = []
    for part in range(10):
        runner.job({**LEP, "events": size, "first_event": part * size, "modules": modules})
        checks.append(check_events(stored, 91.2))
    whole = sum(check.events - check.faults for check in checks)
    yield Figure(f"of {10 * size} events: lost, or charge or baryon number", 10 * size - whole, "", at_most=0)
    worst = max(check.worst_momentum for check in checks)
    yield Figure("worst four-momentum, in 1e-12 sqrt(s)", 1e12 * worst, "", at_most=1000)

    hard = {"type": "Annihilation", "order": "fixed_nlo", "charm_mass": 0, "bottom_mass": 0}
    job = {"events": 4 * runner.scaled(500_000), "modules": {"hard": hard, "store": {"type": "Hdf5Writer"}}}
    moments = fixed_order_moments(stored, runner.job(job)[1]["modules"]["hard"]["results"])
    names = ("(NLO / LO - 1) over alpha_s / pi:", "mean 1 - T:", "mean C:")
    for name, value, exact in zip(names, moments, (1, 2.103, 8.638), strict=True):
        yield Figure(f"{name} {value:.4f}, exact {exact}", 100 * abs(value / exact - 1), "% off", at_most=1)


def tune(runner: Runner, reference: LepReference) -> Iterator[Figure]:
    runner.job({**LEP, "events": SCORED_EVENTS})
    ours = runner.out / "histograms.yoda"
    chi2, pythia = reference.chi2(ours), reference.chi2(reference.folder / "peers" / "pythia.yoda")
    for name, bar in (("median", 1.5), ("mean", 2.5)):
        yield Figure(f"chi2/N: {name}", chi2[name], "", at_most=bar)
        yield Figure(f"chi2/N: {name}, Pythia", pythia[name], "")
    worst = max(chi2, key=lambda name: chi2[name])
    yield Figure(f"chi2/N: worst, {worst}", chi2[worst], "", at_most=10)
    yield Figure("chi2/N: worst, Pythia", max(pythia.values()), "")

    counts = reference.tables["aleph96_nch"]
    mean, measured = (
        sum((each.low + 0.5) * share for each, share in zip(counts, shares, strict=True)) / sum(shares)
        for shares in (reference.predicted(ours, counts), [each.value for each in counts])
    )
    yield deviation("charged multiplicity", mean, measured, 2)
    for name, code in YIELDS.items():
        row = next(each for each in reference.tables["pdg_multiplicities"] if each.pdg_ids == code)
        yield deviation(f"{name} yield", reference.predicted(ours, [row])[0], row.value, 10)


def deviation(name: str, value: float, measured: float, percent: float) -> Figure:
    off = 100 * abs(value / measured - 1)
    return Figure(f"{name} {value:.4g}, data {measured:.4g}", off, "% off", at_most=percent)


def rivet(runner: Runner, peers: LepPeers, reference: LepReference) -> Iterator[Figure]:
    """On a plain file, a gzip file with weights for scale variations, and a pipe."""
    theirs, ours = runner.scratch / "rivet.yoda", runner.out / "histograms.yoda"
    command = peers.rivet(reference.analyses, theirs)
    job = {"include": ["lep.json", "overlays/hepmc3.json"], "events": runner.scaled(2000)}

    def warnings_on(file: Path) -> set[str]:
        return warnings_in(execute([*command, file], peers.environment).output)

    # Rivet warns of any file with a single weight, and of an analysis's histograms for other energies.
    usual = warnings_on(reference.folder / "samples" / "pythia_200.hepmc.gz")

    def compare(name: str, warnings: set[str]) -> Iterator[Figure]:
        ours_alone = sorted(warnings - usual)
        yield Figure(
            " ".join([f"{name}: warnings beyond Pythia's", *ours_alone]), len(ours_alone), "", at_most=0
        )
        weights = {"", *re.findall(r"^Path: .*\[(.+)\]$", ours.read_text(), re.MULTILINE)}
        differing = sum(reference.differing_bins(ours, theirs, weight) for weight in weights)
        yield Figure(
            f"{name}: bins that differ, of {len(reference.bins) * len(weights)}", differing, "", at_most=0
        )

    runner.job(job)
    yield from compare("file", warnings_on(runner.out / "events.hepmc3"))

    runner.job({**job, "modules": {"shower": {"variations": [0.5, 2]}, "hepmc3": {"gzip": True}}})
    yield from compare("gzip, 3 weights", warnings_on(runner.out / "events.hepmc3.gz"))

    piped = runner.scratch / "piped.json"
    piped.write_text(json.dumps({**job, "seed": 2, "modules": {"hepmc3": {"file": "-"}}}))
    pipeline = " | ".join(
        shlex.join(map(str, end)) for end in (runner.command("run", piped), [*command, "-"])
    )
    output = execute(["bash", "-o", "pipefail", "-c", pipeline], peers.environment).output
    yield from compare("pipe", warnings_in(output))
