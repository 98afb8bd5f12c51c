"""The Python package beside the same work in C++."""

import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .figures import Figure
from .runner import BenchmarkError, Runner, Times, execute

PROCESS = "p p > e+ e- j j"
POINTS = 10_000
BAR = 0.95


def in_python(runner: Runner, loop: str, job: dict[str, Any], *arguments: object) -> Times:
    job = {"backend": runner.backend, "instruction_set": runner.instruction_set, **job}
    script = Path(__file__).with_name("python_loops.py")
    command = [sys.executable, "-P", str(script), loop, json.dumps([job, *arguments])]
    figures: Times = json.loads(execute(command, {"PYTHONPATH": str(runner.build / "python")}).output)
    return figures


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """The processes that start meanwhile inherit the limit."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def iteration(runner: Runner) -> Iterator[Figure]:
    def in_program(job: dict[str, Any]) -> Times:
        return {"wall_s": runner.job(job)[1]["wall_s"]}

    events, most = runner.scaled(100_000), len(os.sched_getaffinity(0))
    for threads, cores in sorted({(1, 1), (1, most), (most, most)}):
        job = {"include": ["lep.json"], "events": events, "threads": threads}
        with on_cores(cores):
            program, python = runner.best_of(
                partial(in_program, job), partial(in_python, runner, "iterate", job)
            )
        name = f"lep.json, threads {threads}, cores {cores}"
        yield Figure(f"{name}: C++", 1e-3 * events / program["wall_s"], "kHz")
        yield Figure(f"{name}: Python over C++", program["wall_s"] / python["wall_s"], "x", at_least=BAR)


def integrand(runner: Runner) -> Iterator[Figure]:
    job = {"threads": 1, "modules": {"hard": {"type": "HardProcess", "process": PROCESS}}}
    file, calls = str(runner.scratch / "points.bin"), runner.scaled(100)
    np.random.default_rng(1).random(POINTS * int(in_python(runner, "dimension", job)["dimension"])).tofile(
        file
    )
    command = [
        str(runner.build / "bin" / "bench_integrand"),
        PROCESS,
        file,
        runner.instruction_set,
        str(calls),
    ]
    program, python = runner.best_of(
        lambda: json.loads(execute(command).output),
        partial(in_python, runner, "process_batch", job, file, calls),
    )
    if not math.isclose(program["sum"], python["sum"], rel_tol=1e-12):
        raise BenchmarkError(f"the weights sum to {program['sum']} in C++, but {python['sum']} in Python")
    yield Figure("10,000 points of Z + 2 jets: C++", 1e-6 * POINTS / program["call_s"], "MHz")
    yield Figure(
        "process_batch over C++, with out=", program["call_s"] / python["filling"], "x", at_least=BAR
    )
    yield Figure(
        "process_batch over C++, new arrays", program["call_s"] / python["making"], "x", at_least=BAR
    )


def memory(runner: Runner) -> Iterator[Figure]:
    job = {"include": ["toy_tracking.json"], "events": 4, "modules": {"gun": {"multiplicity": 20}}}
    jobs = runner.scaled(1000)
    figures = in_python(runner, "many_jobs", job, jobs)
    yield Figure("resident memory of the interpreter", figures["settled"], "MiB")
    yield Figure(f"its growth over {jobs} jobs", figures["growth"], "MiB", at_most=1)


def beside_cpp(runner: Runner) -> Iterator[Figure]:
    yield from iteration(runner)
    yield from integrand(runner)
    yield from memory(runner)
