"""Each shipped job at its usual size and at ten times that: the time must be linear, and the memory flat."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from .figures import Figure
from .runner import Runner, Times, execute
from .shipped_jobs import INPUTS, JOBS

WRITERS = [word for name in ("hdf5", "lhe_gzip", "lheh5") for word in ("--overlay", f"{name}.json")]
SPARE_MIB = 5


def measure(runner: Runner, arguments: Sequence[str], events: int) -> Times:
    """The wall time leaves the set-up out, and takes the joining of files in."""
    process, summary = runner.bunchtrain("run", *arguments, "--events", str(events))
    return {"wall": process.seconds - summary["init_s"], "CPU": summary["cpu_s"], "peak": process.peak_mib}


def tenfold(runner: Runner, name: str, arguments: Sequence[str], events: int) -> Iterator[Figure]:
    short, long = (measure(runner, arguments, count) for count in (events, 10 * events))
    yield Figure(f"{name}: CPU time of {events} events", short["CPU"], "s")
    for clock in ("CPU", "wall"):
        yield Figure(f"  {clock} time of ten times as many", long[clock] / short[clock], "x", at_most=11)
    yield Figure("  peak memory", short["peak"], "MiB")
    flat = max(1.1 * short["peak"], short["peak"] + SPARE_MIB)
    yield Figure("  peak of ten times as many", long["peak"], "MiB", at_most=round(flat, 1))


def usual_events(runner: Runner, job: str) -> int:
    return int(json.loads(execute([runner.build / "bin" / "bunchtrain", "config", job]).output)["events"])


def soak(runner: Runner, job: str) -> Iterator[Figure]:
    name = Path(job).stem
    if source := INPUTS.get(job):
        events = runner.scaled(source.usual_events)
        runner.bunchtrain(*source.making(10 * events))
        folder = runner.out.rename(runner.scratch / "input")
        yield from tenfold(runner, name, [job, *source.reading(folder)], events)
        shutil.rmtree(folder)
    else:
        yield from tenfold(runner, name, [job], runner.scaled(usual_events(runner, job)))


def shipped_jobs(runner: Runner) -> Iterator[Figure]:
    for job in JOBS:
        yield from soak(runner, job)
    events = runner.scaled(INPUTS["read_lhe.json"].usual_events)
    yield from tenfold(runner, "three writers", ["pp_partons.json", *WRITERS], events)
