"""Runs the generator's peers, Pythia and Rivet, from a conda environment."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .runner import BenchmarkError, Times, execute


def warnings_in(output: str) -> set[str]:
    """Those of Rivet and of the HepMC3 library, without the numbers and the weights that they name."""
    lines = re.findall(r"^.*\b(?:WARN|WARNING|ERROR)\b.*$", output, re.MULTILINE | re.IGNORECASE)
    return {re.sub(r"\[.*?\]|\d+", "", line) for line in lines}


@dataclass(frozen=True)
class LepPeers:
    prefix: Path

    @property
    def environment(self) -> dict[str, str]:
        """What activating it would set."""
        return {
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHIA8DATA": str(self.prefix / "share" / "Pythia8" / "xmldoc"),
        }

    def compile(self, name: str, folder: Path, *options: str) -> Path:
        """Builds a program of this folder against Pythia."""
        source, program, libraries = (
            Path(__file__).with_name(name),
            folder / Path(name).stem,
            self.prefix / "lib",
        )
        flags = [f"-I{self.prefix / 'include'}", f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lpythia8"]
        execute(["g++", "-O2", source, "-o", program, *flags, *options], self.environment)
        return program

    def time_pythia(self, program: Path, events: int, beams: str = "ee") -> Times:
        """CPU microseconds for an event, without the initialisation."""
        output = execute([program, beams, str(events)], self.environment).output
        line = re.search(r"^pythia events=([1-9]\d*) cpu_s=(\S+)", output, re.MULTILINE)
        if not line:
            raise BenchmarkError(f"{program} made no events:\n{output}")
        return {"generation": 1e6 * float(line[2]) / int(line[1])}

    def rivet(self, analyses: Sequence[str], yoda: Path) -> list[str | Path]:
        """The command, less its input file."""
        return [self.prefix / "bin" / "rivet", "--analysis", ",".join(analyses), "--histo-file", yoda]
