"""Fits the shower's and the cluster model's parameters to the LEP measurements. See docs/tune.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import fit
from .measurements import Bin, Vector, predict, read_bins, read_json
from .parameters import Parameter, overlay, settings

HERE = Path(__file__).parent
SCORED_EVENTS = 30_000


@dataclass(frozen=True)
class Outcome:
    values: Vector
    errors: Vector
    results: dict[str, Any]


@dataclass(frozen=True)
class Generator:
    program: Path
    bins: list[Bin]
    recipe: dict[str, Any]

    def run(self, values: dict[str, float], events: int, seed: int, threads: int = 1) -> Outcome:
        """Predicts the bins, and then the recipe's further figures from the summary."""
        changes = json.dumps(overlay(self.recipe["fixed"] | values))
        with tempfile.TemporaryDirectory() as folder:
            command = [str(self.program), "run", "lep.json", "--overlay", changes, "--out", folder]
            command += ["--events", str(events), "--seed", str(seed), "--threads", str(threads)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                sys.exit(f"a job of the tune failed: {done.stderr}")
            predicted, errors = predict(Path(folder, "histograms.yoda"), self.bins)
            results = read_json(Path(folder, "summary.json"))["modules"]["analysis"]["results"]
        figures = [results[name] for name in self.recipe["figures"]]
        return Outcome(np.append(predicted, figures), np.append(errors, np.zeros(len(figures))), results)

    def target(self, central: Outcome, events: int) -> fit.Target:
        """Errors are those of the score, for its number of events. Each observable counts once."""
        sizes = Counter(entry.observable for entry in self.bins)
        extra: dict[str, float] = self.recipe["weights"]
        rows = [
            (
                entry.value,
                np.hypot(entry.error, self.recipe["theory_error"] * entry.value),
                extra.get(entry.path, extra.get(entry.observable, 1)) / sizes[entry.observable],
            )
            for entry in self.bins
        ]
        rows += [(value, error, 1) for value, error in self.recipe["figures"].values()]
        values, errors, weights = np.array(rows).T
        statistical = central.errors * np.sqrt(events / SCORED_EVENTS)
        return fit.Target(values, np.hypot(errors, statistical), weights, self.recipe["prior"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m standalone.tune", description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="a release build folder")
    parser.add_argument("--recipe", type=Path, default=HERE / "recipe.json")
    parser.add_argument("--out", type=Path, default="tune.json", help="the overlay to write")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many run at once")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    recipe = read_json(arguments.recipe)
    parameters = [Parameter(key, *numbers) for key, numbers in recipe["parameters"].items()]
    bounds = np.array([[p.position(p.low), p.position(p.high)] for p in parameters])
    bins = read_bins(arguments.build / "share/bunchtrain/data/lep/measurements.json")
    generator = Generator(arguments.build / "bin/bunchtrain", bins, recipe)
    dice = np.random.default_rng(recipe["seed"])

    def seed() -> int:
        return int(dice.integers(1000, 2**31))  # never a seed that a user is likely to check the tune with

    def at_centre(centre: Vector, events: int) -> tuple[Outcome, fit.Target]:
        values = settings(parameters, centre, 3)
        central = generator.run(values, events, seed(), arguments.jobs)
        target = generator.target(central, events)
        print(f"cost {target.cost(central.values, centre):.2f}", flush=True)
        arguments.out.write_text(
            json.dumps(overlay(recipe["fixed"] | values), indent=2, sort_keys=True) + "\n"
        )
        return central, target

    centre = np.zeros(len(parameters))
    for radius, events, damping in recipe["steps"]:
        central, target = at_centre(centre, 10 * events)
        points = np.clip(fit.design(centre, radius, 2 * len(parameters), dice), bounds[:, 0], bounds[:, 1])
        with ThreadPoolExecutor(arguments.jobs) as pool:
            jobs = [pool.submit(generator.run, settings(parameters, p, 6), events, seed()) for p in points]
            predictions = np.array([job.result().values for job in jobs])
        centre = fit.step(target, centre, central.values, fit.slopes(points, predictions), bounds, damping)
    at_centre(centre, 10 * recipe["steps"][-1][1])


if __name__ == "__main__":
    main()
