"""Starts the programs under test and reads their figures."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Times = dict[str, float]
LAUNCHER = Path(__file__).with_name("launcher.py")


class BenchmarkError(Exception):
    """A program failed, or did not print what it should."""


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_mib: float


def execute(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Finished:
    with tempfile.TemporaryFile("w+") as figures:
        process = subprocess.run(
            [sys.executable, "-I", "-S", LAUNCHER, str(figures.fileno()), *command],
            env={**os.environ, **(environment or {})},
            pass_fds=[figures.fileno()],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        if process.returncode != 0:
            raise BenchmarkError(f"{shlex.join(map(str, command))} failed:\n{process.stdout}")
        figures.seek(0)
        seconds, peak_kib = map(float, figures.read().split())
    return Finished(process.stdout, seconds, peak_kib / 1024)


@dataclass(frozen=True)
class Runner:
    build: Path
    scratch: Path
    rounds: int
    scale: float
    instruction_set: str
    backend: str = "cpu"

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def best_of(self, *contenders: Callable[[], Times]) -> list[Times]:
        """The lowest value of each figure. Contenders take turns, so that a busy spell hits them alike."""
        best: list[Times] = [{} for _ in contenders]
        for _ in range(self.rounds):
            for lowest, measure in zip(best, contenders, strict=True):
                for name, value in measure().items():
                    lowest[name] = min(value, lowest.get(name, value))
        return best

    def widest(self) -> "Runner":
        """The same, with the widest instruction set that both the build and the machine have."""
        job = {"events": 1, "modules": {"source": {"type": "EmptySource"}}}
        _, summary = replace(self, instruction_set="auto").job(job)
        return replace(self, instruction_set=summary["instruction_set"])

    def command(self, *arguments: str | Path) -> list[str | Path]:
        common = ["--backend", self.backend, "--set", f"instruction_set={self.instruction_set}"]
        return [self.build / "bin" / "bunchtrain", *arguments, *common, "--out", self.out]

    def bunchtrain(self, *arguments: str | Path) -> tuple[Finished, dict[str, Any]]:
        """Returns the process's figures and its summary. The output stays in `out` until the next call."""
        shutil.rmtree(self.out, ignore_errors=True)
        finished = execute(self.command(*arguments))
        return finished, json.loads((self.out / "summary.json").read_text())

    def job(self, job: Mapping[str, Any]) -> tuple[Finished, dict[str, Any]]:
        file = self.scratch / "job.json"
        file.write_text(json.dumps(job))
        return self.bunchtrain("run", file)

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def tracking_steps(self, events: Path, passes: int, *options: str) -> Times:
        """Microseconds per seed, by the name of the step."""
        program = self.build / "bin" / "bench_tracking"
        common = ["--instruction-set", self.instruction_set, "--repeat", str(passes)]
        lines = execute([program, events, *common, *options]).output.splitlines()
        return {name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")}


def score(script: Path, events: Path, tracks: Path) -> dict[str, float]:
    scores: dict[str, float] = json.loads(execute([sys.executable, script, events, tracks, "--json"]).output)
    return scores
