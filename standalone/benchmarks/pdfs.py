"""Parton densities: agreement with LHAPDF, and the speed of both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .figures import Figure
from .pdf_sets import pythia_sets, synthetic_sets
from .runner import BenchmarkError, Runner, Times, execute

Array = NDArray[np.float64]

SHIPPED = Path(__file__).parents[2] / "external" / "data" / "pdfs" / "NNPDF23_lo_as_0130_qed"


@dataclass(frozen=True)
class Evaluators:
    """Both programs read the points in the scratch folder, and leave their values there."""

    runner: Runner
    lhapdf: Path

    def build_peer(self) -> None:
        libraries = self.lhapdf / "lib"
        flags = [f"-I{self.lhapdf / 'include'}", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lLHAPDF"]
        source = Path(__file__).with_name("TimeLhapdf.cc")
        execute(["g++", "-O2", "-std=c++17", source, "-o", self.runner.scratch / "time_lhapdf", *flags])

    def set_points(self, x: Array, q2: Array) -> None:
        np.concatenate([x, q2]).tofile(self.runner.scratch / "points")

    def values(self) -> Array:
        return np.fromfile(self.runner.scratch / "values").reshape(12, -1)

    def ours(self, folder: Path, backend: str = "cpu") -> Times:
        program = self.runner.build / "bin" / "bench_pdf"
        return self.run([program, folder, *self.files, backend, self.runner.instruction_set], folder)

    def peer(self, folder: Path) -> Times:
        return self.run([self.runner.scratch / "time_lhapdf", folder.name, *self.files], folder)

    @property
    def files(self) -> list[Path]:
        return [self.runner.scratch / "points", self.runner.scratch / "values"]

    def run(self, command: Sequence[str | Path], folder: Path) -> Times:
        output = execute(command, {"LHAPDF_DATA_PATH": f"{folder.parent}:{self.lhapdf}/share/LHAPDF"}).output
        return {name: float(time) for name, time in re.findall(r"^time (\S+) (\S+)$", output, re.MULTILINE)}


def points_for(folder: Path, count: int) -> tuple[Array, Array]:
    """Points in the grid, on its knots, just below them, and beyond its edges where LHAPDF has an answer."""
    member = (folder / f"{folder.name}_0000.dat").read_text()
    heads = [block.strip().split("\n", 2) for block in member.split("---")[1:] if block.strip()]
    x_knots = np.array(heads[0][0].split(), float)
    q2_knots = np.array([knot for head in heads for knot in head[1].split()], float) ** 2
    random = np.random.default_rng(1)

    def along(knots: Array, lowest: float, highest: float) -> Array:
        chosen = random.choice(knots, count)
        between = np.interp(random.uniform(0, len(knots) - 1, count), np.arange(len(knots)), knots)
        anywhere = np.exp(random.uniform(np.log(lowest), np.log(highest), count))
        kinds = [chosen, chosen * (1 - 1e-4), between, anywhere]
        return np.asarray(np.choose(random.choice(4, count, p=[0.1, 0.1, 0.4, 0.4]), kinds))

    # Beyond the last knot, LHAPDF's "nearest" reads past the end of its list.
    nearest = "nearest" in (folder / f"{folder.name}.info").read_text()
    x = along(x_knots, x_knots[0] / 100, x_knots[-1])
    return np.minimum(x, 1), along(q2_knots, q2_knots[0] / 4, q2_knots[-1] * (1 if nearest else 100))


def differences(programs: Evaluators, folder: Path) -> tuple[float, float]:
    """The largest relative differences of the densities and of alpha_s."""
    programs.set_points(*points_for(folder, programs.runner.scaled(20_000)))
    programs.ours(folder)
    ours = programs.values()
    programs.peer(folder)
    theirs = programs.values()
    # LHAPDF gives NaN beside a repeated knot of x, and a rough grid's continuation can overflow.
    unanswered = ~np.isfinite(theirs)
    if unanswered.mean() > 0.1:
        raise BenchmarkError(f"LHAPDF gives too few finite values for {folder.name}")
    ours[unanswered] = theirs[unanswered] = 0
    # Where a density is 0, LHAPDF's polynomials leave the rounding errors of the knots around.
    noise = 1e-8 * np.quantile(abs(theirs), 0.5, axis=1, keepdims=True) + 1e-300
    worst = (abs(ours - theirs) / np.maximum(abs(theirs), noise)).max(axis=1)
    return float(worst[:-1].max()), float(worst[-1])


def speed(programs: Evaluators, folder: Path) -> Iterator[Figure]:
    random = np.random.default_rng(2)
    count = programs.runner.scaled(100_000)
    programs.set_points(10 ** random.uniform(-4, 0, count), 10 ** random.uniform(2, 6, count))
    contenders = {
        "cpu": partial(programs.ours, folder),
        "scalar": partial(programs.ours, folder, "scalar"),
        "LHAPDF": partial(programs.peer, folder),
    }
    times = dict(zip(contenders, programs.runner.best_of(*contenders.values()), strict=True))
    for name in ("cpu", "LHAPDF"):
        yield Figure(f"{name}: loading", times[name]["load"] / 1e6, "ms")
    steps = {"densities": "all partons", "fixed_scale": "all partons at one scale", "alpha_s": "alpha_s"}
    for step, title in steps.items():
        yield from (Figure(f"{name}: {title}", own[step], "ns") for name, own in times.items() if step in own)


def beside_lhapdf(
    runner: Runner, lhapdf: Path, reference: Path | None, pythia: Path | None
) -> Iterator[Figure]:
    programs = Evaluators(runner, lhapdf)
    programs.build_peer()
    groups = {"shipped set": [SHIPPED]}
    if reference:
        groups["CT14lo"] = [reference / "pdf" / "CT14lo"]
    groups["synthetic sets"] = list(synthetic_sets(runner.scratch))
    if pythia:
        groups["Pythia's grids"] = list(pythia_sets(pythia, runner.scratch))
    for name, folders in groups.items():
        worst = np.max([differences(programs, folder) for folder in folders], axis=0)
        for quantity, difference in zip(("x f", "alpha_s"), worst, strict=True):
            yield Figure(f"{name}: worst {quantity}", 1e6 * difference, "ppm", at_most=1)
    yield from speed(programs, SHIPPED)
