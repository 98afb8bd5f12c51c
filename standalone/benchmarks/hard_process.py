"""The tree-level generator beside MadGraph: matrix elements, and unweighted events."""

import json
import math
import resource
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .figures import Figure
from .madgraph import MadGraph
from .parton_events import read_events, shape_chi2
from .runner import BenchmarkError, Runner, Times, execute

# With its file of points, and the divisor for the average and the identical particles.
SUBPROCESSES = {
    "g g > t t~ g g": ("g_g_to_t_tbar_g_g.csv", 512),
    "u u~ > e+ e- g g g": ("u_ubar_to_ep_em_g_g_g.csv", 216),
}
SCALES = {"p p > e+ e- j j": 91.188, "p p > t t~ j": 173}
LEAST_EFFICIENCY = {"p p > e+ e- j j": 2}
EVENTS = 20_000


def time_ours(runner: Runner, process: str, backend: str) -> Times:
    """CPU microseconds for a point."""
    options = [
        "--backend",
        backend,
        "--instruction-set",
        runner.instruction_set,
        "--seconds",
        str(runner.scale),
    ]
    output = execute([runner.build / "bin" / "me-speed", process, *options]).output
    return {"point": 1e6 / json.loads(output)["points_per_s"]}


def time_peer(peer: MadGraph, program: Path, process: str, seconds: float) -> Times:
    file, divisor = SUBPROCESSES[process]
    rows = np.loadtxt(peer.reference / "points" / file, delimiter=",", skiprows=1)
    microseconds, sums = peer.time_recycled(program, rows[:, :-1].tolist(), seconds)
    if not np.allclose(sums, divisor * rows[:, -1], rtol=1e-9, atol=0):
        raise BenchmarkError(f"{program} does not give the values in {file}")
    return {"point": microseconds}


def matrix_elements(runner: Runner, peer: MadGraph | None) -> Iterator[Figure]:
    for process in SUBPROCESSES:
        contenders = [partial(time_ours, runner, process, backend) for backend in ("cpu", "scalar")]
        if peer:
            contenders.append(partial(time_peer, peer, peer.build_recycled(process), process, runner.scale))
        cpu, scalar, *theirs = (times["point"] for times in runner.best_of(*contenders))
        yield Figure(process, 1e3 / cpu, "kHz")
        yield Figure(f"{process}: cpu over scalar", scalar / cpu, "x", at_least=3)
        if theirs:
            yield Figure(f"{process}: MadGraph", 1e3 / theirs[0], "kHz")
            yield Figure(f"{process}: over MadGraph", theirs[0] / cpu, "x", at_least=10)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def same_physics(ours_file: Path, theirs_file: Path) -> Iterator[Figure]:
    ours, theirs = read_events(ours_file), read_events(theirs_file)
    yield Figure(f"  cross section, +- {ours.error:.2f}", ours.cross_section, "pb")
    yield Figure(f"  MadEvent's, +- {theirs.error:.2f}", theirs.cross_section, "pb")
    yield Figure("  our error", 100 * ours.error / ours.cross_section, "%", at_most=0.3)
    allowed = max(1, 300 * math.hypot(ours.error, theirs.error) / theirs.cross_section)
    off = 100 * abs(ours.cross_section / theirs.cross_section - 1)
    yield Figure("  difference", off, "%", at_most=round(allowed, 2))
    for name in ours.observables:
        yield Figure(f"  chi2/N: {name}", shape_chi2(ours, theirs, name), "", at_most=2.5)


def unweighted(runner: Runner, peer: MadGraph) -> Iterator[Figure]:
    """Each side runs once, since MadEvent takes minutes."""
    events = runner.scaled(EVENTS)
    for process, scale in SCALES.items():
        hard = {"process": process, "pdf": str(peer.pdf), "scale": scale}
        job = {"include": ["pp_partons.json", "overlays/lhe.json"], "modules": {"hard": hard}}
        start = children_cpu_seconds()
        results = runner.job({**job, "events": events, "threads": 1})[1]["modules"]["hard"]["results"]
        seconds = children_cpu_seconds() - start
        theirs = peer.unweighted(process, events, scale)
        yield Figure(f"{process}, {events} events", seconds, "CPU s")
        yield Figure("  MadEvent's Fortran", theirs.fortran_seconds, "CPU s")
        yield Figure("  over MadEvent", theirs.fortran_seconds / seconds, "x", at_least=100)
        least = LEAST_EFFICIENCY.get(process, -math.inf)
        yield Figure("  unweighting efficiency", 100 * results["unweighting_efficiency"], "%", at_least=least)
        yield Figure("  overweight", 100 * results["overweight_share"], "%", at_most=1)
        yield Figure("  effective sample size", 100 * results["effective_sample_share"], "%", at_least=95)
        yield from same_physics(runner.out / "events.lhe", theirs.events)
