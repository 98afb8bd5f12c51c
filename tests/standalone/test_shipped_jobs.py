"""Every job in configs/ gives the same results on 64 threads, on any CPU, and from any compiler."""

import json
import platform
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

from standalone.benchmarks.shipped_jobs import INPUTS, JOBS
from tests.standalone.program import Argument, Output, Program, usable_levels

ROUGH = {"hard": {"adaptation": {"training_trials": 2000, "precision": 0.1, "overweight_share": 0.2}}}
# The events, and the changes to the modules that make them cheap.
SMALL: dict[str, tuple[int, dict[str, Any]]] = {
    "calorimeter.json": (24, {"gun": {"energy": "1 GeV"}}),
    "cms_tracking.json": (4, {"collisions": {"collisions": 5}}),
    "detector_chain.json": (4, {}),
    "full_chain.json": (4, {}),
    "pp_full_chain.json": (3, ROUGH),
    "pp_partons.json": (70, ROUGH),
    "toy_tracking.json": (4, {"gun": {"multiplicity": 1500}}),
    "chain/calibration.json": (24, {}),
}
USUAL: tuple[int, dict[str, Any]] = (70, {})
# The C library picks its exp, log and fma by the CPU.
OLD_LIBM = ["env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-FMA,-FMA4,-SSE4_1"]


def changes(job: str) -> list[str]:
    return ["--overlay", json.dumps({"digest": True, "modules": SMALL.get(job, USUAL)[1]})]


def small(program: Program, job: str) -> list[Argument]:
    """The program's arguments. It makes the file that the job reads, if there is one."""
    events = SMALL.get(job, USUAL)[0]
    arguments: list[Argument] = ["run", job, *changes(job), "--events", events]
    if source := INPUTS.get(job):
        made = program.produce(*source.making(events), *changes(source.maker), "--threads", 1, out="input")
        arguments += source.reading(made.folder)
    return arguments


def results(
    program: Program, *arguments: Argument, through: Sequence[str] = (), level: str | None = None
) -> dict[str, Any]:
    finished = program.call(*arguments, "--out", "out", through=through)
    assert finished.returncode == 0, finished.stderr
    summary = Output(program.folder / "out").summary
    assert level in (None, summary["instruction_set"])
    return {key: summary[key] for key in ("events", "digest")} | {
        label: module["results"] for label, module in summary["modules"].items()
    }


@pytest.mark.threads
@pytest.mark.parametrize("job", JOBS)
def test_64_threads(program: Program, job: str) -> None:
    command = small(program, job)
    alone = results(program, *command, "--threads", 1)
    assert results(program, *command, "--threads", 64, "--batch-size", 1) == alone


@pytest.mark.portable
@pytest.mark.parametrize("job", JOBS)
def test_every_instruction_set_beside_the_other_build(
    program: Program, build: Path, request: pytest.FixtureRequest, job: str
) -> None:
    """Without `--other-build`, beside this build's widest."""
    other = Path(request.config.getoption("--other-build") or build).resolve()
    command = small(program, job)
    expected = results(Program(other / "bin" / "bunchtrain", program.folder), *command)
    assert "baseline" in usable_levels(build)
    for level in usable_levels(build):
        through = OLD_LIBM if level == "baseline" else []
        options = ["--backend", "cpu", "--set", f"instruction_set={level}"]
        assert results(program, *command, *options, through=through, level=level) == expected, level


@pytest.mark.portable
@pytest.mark.parametrize("job", ["toy_tracking.json", "lep.json", "pp_partons.json", "calorimeter.json"])
def test_the_first_x86_64_cpu_gets_the_baseline(program: Program, job: str) -> None:
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("this needs an x86-64 machine with qemu-user")
    command = [*small(program, job), "--events", 2, "--threads", 1, "--backend", "cpu"]
    opteron = ["qemu-x86_64", "-cpu", "Opteron_G1"]
    assert results(program, *command, through=opteron, level="baseline") == results(program, *command)
