"""Runs the hard process's peer, MadGraph, from a conda environment."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .runner import BenchmarkError, execute

FASTEST = "-O3 -ffast-math -march=native"

# The cuts and densities of the reference's cross sections.
RUN_CARD: dict[str, object] = {
    "iseed": 11,
    "pdlabel": "lhapdf",
    "lhaid": 13200,
    "fixed_ren_scale": True,
    "fixed_fac_scale": True,
    "use_syst": False,
    "maxjetflavor": 5,
    "ptj": 30,
    "etaj": 5,
    "drjj": 0.4,
    "ptl": 0,
    "etal": -1,
    "drll": 0,
    "drjl": 0,
    "mmll": 66,
    "mmllmax": 116,
    "global_flag": "-O2 -std=legacy",  # a recent libgfortran refuses some of its formats otherwise
    "aloha_flag": FASTEST,
    "matrix_flag": FASTEST,
}

# MadEvent's first step, which finds the vanishing helicities and writes the recycled matrix element.
WRITE_RECYCLED = """
import os, sys
sys.path.insert(0, os.path.abspath("bin"))
from internal import gen_ximprove, madevent_interface
command = madevent_interface.MadEventCmd(os.getcwd(), force_run=True)
command.set_run_name("recycling", None, "parton", True)
command.configure_directory()
gen_ximprove.gensym(command).get_helicity()
"""

# Runs a command, and adds its user and system seconds to a file.
TIMED = """#!/bin/bash
TIMEFORMAT='%3U %3S'
{ time "$@" 2>&3; } 3>&2 2>>"$0.txt"
"""


def with_settings(card: str, settings: Mapping[str, object]) -> str:
    """A run card's lines read `value = name`."""
    for name, value in settings.items():
        card, found = re.subn(rf"^[^#!\n]*=\s*{name}\b", f" {value} = {name}", card, flags=re.MULTILINE)
        card += "" if found else f" {value} = {name}\n"
    return card


@dataclass(frozen=True)
class MadEventRun:
    fortran_seconds: float
    events: Path


@dataclass(frozen=True)
class MadGraph:
    prefix: Path
    reference: Path  # holds pdf/CT14lo and points/
    work: Path  # keeps the generated and compiled code between runs

    @property
    def pdf(self) -> Path:
        return self.reference / "pdf" / "CT14lo"

    def call(self, folder: Path, *command: str | Path) -> str:
        environment = {
            "PATH": f"{self.prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "LHAPDF_DATA_PATH": str(self.work / "pdf"),
            "PYTHONHASHSEED": "0",  # else it finds its helicities in another order, and compiles them again
        }
        return execute(
            ["bash", "-c", 'cd "$0" && exec "$@" </dev/null', folder, *command], environment
        ).output

    def link_pdf(self) -> None:
        """Where MadEvent does not find the set, it tries to download it."""
        shutil.rmtree(self.work / "pdf", ignore_errors=True)
        (self.work / "pdf").mkdir(parents=True)
        shipped = self.prefix / "share" / "LHAPDF"
        for target in (self.pdf, shipped / "pdfsets.index", shipped / "lhapdf.conf"):
            (self.work / "pdf" / target.name).symlink_to(target.resolve(strict=True))

    def generate(self, process: str, folder: Path) -> None:
        """With five massless flavours and a stable top. The lowest electroweak order is the default."""
        commands = self.work / "commands.txt"
        commands.write_text(
            "import model sm-no_b_mass\n"
            f"generate {process}\n"
            f"output madevent {folder.name} -f --noeps=True -nojpeg\n"
        )
        output = self.call(self.work, "mg5_aMC", commands.name)
        scripts = folder / "SubProcesses"
        if not (scripts / "subproc.mg").exists():
            raise BenchmarkError(f"MadGraph wrote no code for {process}:\n{output}")
        card = folder / "Cards" / "param_card.dat"
        card.write_text(re.sub(r"(?m)^DECAY\s+6\s+\S+", "DECAY 6 0", card.read_text()))
        for script in (scripts / name for name in ("survey.sh", "refine.sh", "refine_splitted.sh")):
            script.write_text(script.read_text().replace("../madevent 2>&1", "../../timed ../madevent 2>&1"))
        (scripts / "timed").write_text(TIMED)
        (scripts / "timed").chmod(0o755)

    def prepare(self, process: str, settings: Mapping[str, object]) -> Path:
        self.link_pdf()
        name = process.translate(str.maketrans({" ": "", ">": "_", "~": "x", "+": "p", "-": "m"}))
        folder = self.work / name
        if not (folder / "SubProcesses" / "timed").exists():
            self.generate(process, folder)
        cards = folder / "Cards"
        card = with_settings((cards / "run_card_default.dat").read_text(), RUN_CARD | dict(settings))
        (cards / "run_card.dat").write_text(card)
        (folder / "RunWeb").unlink(missing_ok=True)  # the lock of a run that was interrupted
        return folder

    def unweighted(self, process: str, events: int, scale: float, **settings: object) -> MadEventRun:
        scales = dict.fromkeys(("scale", "dsqrt_q2fact1", "dsqrt_q2fact2"), scale)
        folder = self.prepare(process, {"nevents": events, **scales, **settings})
        times, results = folder / "SubProcesses" / "timed.txt", folder / "Events" / "timed"
        times.unlink(missing_ok=True)
        shutil.rmtree(results, ignore_errors=True)
        output = self.call(folder, "python", "bin/generate_events", results.name, "-f", "--nb_core=1")
        file = results / "unweighted_events.lhe.gz"
        if not file.exists():
            raise BenchmarkError(f"MadEvent made no events of {process}:\n{output}")
        return MadEventRun(sum(map(float, times.read_text().replace(",", ".").split())), file)

    def build_recycled(self, process: str) -> Path:
        """A program around the matrix element that MadEvent would use for this one subprocess."""
        source = Path(__file__).with_name("TimeMadGraph.f90")
        folder = self.prepare(process, {})
        (code,) = (folder / "SubProcesses").glob("P1_*")
        if not (code / "matrix1_optim.o").exists():
            self.call(folder, "python", "-c", WRITE_RECYCLED)
            self.call(code, "make", "madevent")
        objects = [each.name for each in code.glob("*.o") if not re.match(r"symmetry|.*_orig", each.name)]
        libraries = ["dhelas", "dsample", "model", "generic", "pdf", "gammaUPC", "cernlib", "bias", "LHAPDF"]
        links = ["-L../../lib", *(f"-l{name}" for name in [*libraries, "stdc++"])]
        links.append("-Wl,--allow-multiple-definition")  # our main program comes first, and replaces its own
        self.call(code, "gfortran", "-O2", source, *objects, *links, "-o", "time_madgraph")
        return code / "time_madgraph"

    def time_recycled(
        self, program: Path, points: Sequence[Sequence[float]], seconds: float
    ) -> tuple[float, list[float]]:
        """CPU microseconds for a point, and each point's plain sum over colours and helicities."""
        rows = [[len(points[0]) // 4, len(points), seconds], *points]
        (program.parent / "points.txt").write_text("".join(" ".join(map(repr, row)) + "\n" for row in rows))
        output = self.call(program.parent, program)
        time = re.search(r"^us_per_point +(\S+)", output, re.MULTILINE)
        if not time:
            raise BenchmarkError(f"{program} gave no time:\n{output}")
        return float(time[1]), [float(value) for value in re.findall(r"^sum +(\S+)", output, re.MULTILINE)]
