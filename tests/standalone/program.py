"""Runs the real program in a test's own folder, and reads what it leaves."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

Argument = str | int | Path
TIMEOUT = 300  # seconds; it only ends a hang

EVENTS = 23  # no multiple of any batch size or shard count that the tests use

LEVEL_FLAGS: dict[str, set[str]] = {
    "baseline": set(),
    "x86-64-v3": {"avx2", "fma"},
    "x86-64-v4": {"avx512vl", "avx512bw", "avx512dq"},
}


def usable_levels(build: Path) -> list[str]:
    """The instruction sets that are built and that this CPU has."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    kernels = build / "lib" / "bunchtrain" / "kernels"
    return [level for level, needs in LEVEL_FLAGS.items() if needs <= flags and (kernels / level).exists()]


def chain_job() -> dict[str, Any]:
    """Every stage and every writer, in barrel and endcaps, with material, lost hits and noise."""
    return {
        "events": EVENTS,
        "digest": True,
        "setup": {"detector": {"name": "mkfit-toy", "all_layers": {"radiation_lengths": 0.01, "xi": 2e-5}}},
        "modules": {
            "gun": {"type": "ParticleGun", "multiplicity": 37, "eta_min": -2.3, "eta_max": 2.3},
            "hits": {"type": "TrackerSimulation", "inefficiency": 0.02, "noise_hits": 3},
            "seeds": {"type": "TruthSeeds", "hits": 4},
            "tracking": {"type": "TrackFinder"},
            "validation": {"type": "TrackValidator"},
            "hdf5": {"type": "Hdf5Writer"},
            "mkfit": {"type": "MkFitWriter"},
            "csv": {"type": "TrackCsvWriter"},
        },
    }


def datasets_of(path: Path) -> dict[str, Any]:
    found = {}

    def add(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            found[name] = item[...]

    with h5py.File(path) as file:
        file.visititems(add)
    return found


@dataclass(frozen=True)
class Output:
    folder: Path

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_text())
        return summary

    def results(self, label: str) -> dict[str, Any]:
        results: dict[str, Any] = self.summary["modules"][label]["results"]
        return results

    def files(self) -> dict[str, bytes]:
        """Those that a user sees; committed parts are in a hidden folder."""
        return {file.name: file.read_bytes() for file in self.folder.iterdir() if file.is_file()}

    def datasets(self) -> dict[str, Any]:
        return datasets_of(self.folder / "events.h5")

    def physics(self) -> dict[str, Any]:
        """All that the chain job must reproduce: everything but times and the record of how it was run."""
        summary = self.summary
        histograms = (self.folder / "histograms.yoda").read_text().splitlines()
        return {
            "events": summary["events"],
            "digest": summary["digest"],
            "results": {label: module["results"] for label, module in summary["modules"].items()},
            "histograms": [line for line in histograms if not line.startswith("#")],
            "events.bin": (self.folder / "events.bin").read_bytes(),
            "tracks.csv": (self.folder / "tracks.csv").read_bytes(),
            **{f"events.h5/{name}": values.tobytes() for name, values in self.datasets().items()},
        }

    def differences_from(self, other: "Output") -> list[str]:
        mine, theirs = self.physics(), other.physics()
        return sorted(key for key in mine.keys() | theirs.keys() if mine.get(key) != theirs.get(key))

    def committed_events(self) -> int:
        try:
            return int(json.loads((self.folder / ".parts" / "manifest.json").read_text())["next_event"])
        except FileNotFoundError:
            return 0


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path

    def write(self, name: str, content: dict[str, Any] | str) -> str:
        (self.folder / name).write_text(
            content if isinstance(content, str) else json.dumps(content, indent=1)
        )
        return name

    def call(self, *arguments: Argument, through: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
        command = [*through, str(self.path), *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT, check=False
        )

    def succeed(self, *arguments: Argument) -> str:
        result = self.call(*arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def produce(self, *arguments: Argument, out: str = "out") -> Output:
        self.succeed(*arguments, "--out", out)
        return Output(self.folder / out)

    def run_chain(self, *options: Argument, out: str = "out") -> Output:
        return self.produce("run", self.write("chain.json", chain_job()), *options, out=out)

    def refuse(self, *arguments: Argument, status: int = 2, through: Sequence[str] = ()) -> str:
        """Returns the one line that the program prints."""
        result = self.call(*arguments, through=through)
        assert result.returncode == status, result.stderr
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    @contextmanager
    def endless_chain(self, *options: Argument, out: str = "out") -> Iterator[subprocess.Popen[str]]:
        """A job that cannot end before the test has stopped it, however slow the test is."""
        job = self.write("chain.json", {**chain_job(), "events": 10**6, "commit_interval": 0})
        command = [str(self.path), "run", job, *map(str, options), "--out", out]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True) as process:
            try:
                yield process
            finally:
                process.kill()


def wait_until(condition: Callable[[], bool], process: subprocess.Popen[str]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.002)


def wait_for_commit(output: Output, events: int, process: subprocess.Popen[str]) -> None:
    wait_until(lambda: output.committed_events() >= events, process)
