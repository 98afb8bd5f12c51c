"""What the framework costs: threads, scheduling, start-up and memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .figures import Figure
from .runner import Runner, Times

DEMO = {"include": ["toy_tracking.json"]}
DEMO_EVENTS = 40
EMPTY_MODULES = 20


def measure(runner: Runner, job: dict[str, Any]) -> Times:
    process, summary = runner.job(job)
    return {"loop": summary["wall_s"], "process": process.seconds, "peak": process.peak_mib}


def threads(runner: Runner, events: Path) -> Iterator[Figure]:
    job = {**DEMO, "events": runner.scaled(DEMO_EVENTS)}
    one, two = runner.best_of(*(partial(measure, runner, {**job, "threads": count}) for count in (1, 2)))
    yield Figure("toy job, 2 threads over 1", one["loop"] / two["loop"], "x", at_least=1.85)
    one, two = runner.best_of(
        *(partial(runner.tracking_steps, events, 10, "--threads", count) for count in "12")
    )
    yield Figure("within one event, 2 threads over 1", one["total"] / two["total"], "x")


def overhead(runner: Runner) -> Iterator[Figure]:
    modules: dict[str, Any] = {"m0": {"type": "EmptySource"}}
    for index in range(1, EMPTY_MODULES + 1):
        modules[f"m{index}"] = {"type": "Empty", "input": f"m{index - 1}"}
    events = runner.scaled(10_000_000)
    chain, start = runner.best_of(
        partial(measure, runner, {"events": events, "batch_size": 256, "threads": 1, "modules": modules}),
        partial(measure, runner, {**DEMO, "events": 1, "modules": {"gun": {"multiplicity": 1}}}),
    )
    cost = 1e9 * chain["loop"] / (events * EMPTY_MODULES)
    yield Figure("per event and empty module, batches of 256", cost, "ns", at_most=20)
    yield Figure("whole process, toy job with one particle", start["process"], "s", at_most=0.2)


def memory(runner: Runner) -> Iterator[Figure]:
    """On two threads the peak also depends on how batches happen to overlap."""
    events = runner.scaled(DEMO_EVENTS // 2)
    modules = {"writer": {"type": "Hdf5Writer", "products": ["tracking"]}}
    for count, name in ((1, "1 thread"), (2, "2 threads")):
        job = {**DEMO, "threads": count, "modules": modules}
        short, long = (measure(runner, {**job, "events": number})["peak"] for number in (events, 10 * events))
        yield Figure(f"{name}: peak at {events} events", short, "MiB")
        yield Figure(f"{name}: peak at 10 times as many", long / short, "x", at_most=1.1)
