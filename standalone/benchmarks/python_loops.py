"""What python_package.py measures, each in an interpreter of its own. Arguments and figures are JSON."""

import gc
import json
import mmap
import sys
import timeit
from pathlib import Path
from typing import Any

import numpy as np

import bunchtrain


def iterate(job: dict[str, Any]) -> dict[str, float]:
    """Takes every product, and sums the momenta of the last."""
    batches = bunchtrain.Job(job).batches()
    for batch in batches:
        particles = batch["decays.particles"]
        for column in (particles.px, particles.py, particles.pz):
            column.sum()
    return {"wall_s": batches.summary["wall_s"]}


def process_batch(job: dict[str, Any], file: str, calls: int) -> dict[str, float]:
    integrand = bunchtrain.Integrand(job)
    numbers = np.fromfile(file).reshape(-1, integrand.dimension)
    out = integrand.process_batch(numbers)
    filling = timeit.repeat(lambda: integrand.process_batch(numbers, out=out), number=1, repeat=calls)
    making = timeit.repeat(lambda: integrand.process_batch(numbers), number=1, repeat=calls)
    return {"filling": min(filling), "making": min(making), "sum": out.weights.sum()}


def dimension(job: dict[str, Any]) -> dict[str, float]:
    return {"dimension": bunchtrain.Integrand(job).dimension}


def many_jobs(job: dict[str, Any], count: int) -> dict[str, float]:
    """The growth over `count` jobs, once the allocator has settled. They end in three ways."""

    def resident_after(jobs: int) -> float:
        for seed in range(jobs):
            made = bunchtrain.Job(job, seed=seed)
            if seed % 3 == 0:
                made.run()
            elif seed % 3 == 1:
                made.collect()
            else:
                next(made.batches(batch_size=1))
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20

    settled = resident_after(count // 5)
    return {"settled": settled, "growth": resident_after(count) - settled}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
