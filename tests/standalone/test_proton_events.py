"""Proton collisions from the hard process to stable hadrons, as users run them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from standalone.benchmarks.event_records import check_events
from tests.standalone.program import Output, Program, usable_levels

EVENTS = 101  # no multiple of any batch size or shard count below
STORE = ("--overlay", json.dumps({"modules": {"store": {"type": "Hdf5Writer", "input": "decays"}}}))


def run_pp(program: Program, process: str, *options: str | int, out: str = "out") -> Output:
    hard = {"process": process, "adaptation": {"training_trials": 6000, "precision": 0.05}}
    overlays = ("--overlay", "hadrons.json", "--overlay", json.dumps({"modules": {"hard": hard}}))
    return program.produce("run", "pp_partons.json", *overlays, "--events", EVENTS, *options, out=out)


def run_tops(program: Program, *options: str | int, out: str = "out") -> Output:
    forced = ("--set", 'modules.resonances.w_minus=["tau", "quarks"]')
    return run_pp(program, "p p > t t~", "--set", "digest=true", *forced, *options, out=out)


def physics(output: Output) -> dict[str, Any]:
    summary = output.summary
    return {"digest": summary["digest"], **{label: output.results(label) for label in summary["modules"]}}


def expect_whole(output: Output, events: int) -> None:
    check = check_events(output.folder / "events.h5", 13000, protons=2)
    assert (check.events, check.faults) == (events, 0)
    assert check.worst_momentum < 1e-9
    assert output.results("decays")["undecayed"] == 0


@pytest.fixture(scope="module")
def expected(build: Path, tmp_path_factory: pytest.TempPathFactory) -> dict[str, Any]:
    runner = Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("tops"))
    return physics(run_tops(runner, "--threads", 1, "--backend", "scalar"))


@pytest.mark.threads
@pytest.mark.parametrize(("threads", "batch_size"), [(1, 1), (2, 17), (8, 5)])
def test_threads_and_batch_size(
    program: Program, expected: dict[str, Any], threads: int, batch_size: int
) -> None:
    assert physics(run_tops(program, "--threads", threads, "--batch-size", batch_size)) == expected


@pytest.mark.backends
def test_backends(program: Program, build: Path, expected: dict[str, Any]) -> None:
    assert physics(run_tops(program, "--backend", "emulated")) == expected
    for level in usable_levels(build):
        assert physics(run_tops(program, "--backend", "cpu", "--set", f"instruction_set={level}")) == expected


def test_shards_merge_into_the_whole(program: Program, expected: dict[str, Any]) -> None:
    shards = [run_tops(program, "--shard", f"{i}/3", out=f"shard{i}").folder for i in (2, 0, 1)]
    assert physics(program.produce("merge", *shards)) == expected


@pytest.mark.parametrize("process", ["p p > t t~ j", "p p > ta+ ta-", "p p > mu+ vm j", "p p > j j"])
def test_every_event_is_whole(program: Program, process: str) -> None:
    output = run_pp(program, process, "--events", 500, *STORE)
    expect_whole(output, 500)
    columns = output.datasets()
    final = columns["products/decays.particles/status"] == 1
    codes = np.abs(columns["products/decays.particles/pdg_id"][final])
    assert not np.isin(codes, (15, 23, 24)).any()
    assert columns["products/decays.particles/mass"][final][codes == 13] == pytest.approx(0.10566, rel=1e-3)


def test_the_events_of_an_lhe_file_are_whole(program: Program) -> None:
    hard = ("--set", "modules.hard.process=p p > t t~", "--overlay", "lhe.json", "--events", EVENTS)
    file = program.produce("run", "pp_partons.json", *hard, out="tops").folder / "events.lhe"
    options = ("--overlay", "hadrons.json", "--overlay", "hepmc3.json", "--set", f"modules.hard.file={file}")
    output = program.produce("run", "read_lhe.json", *options, *STORE)
    expect_whole(output, EVENTS)
    assert output.results("resonances")["tops"] == 2 * EVENTS


def test_madgraphs_events_are_whole(program: Program, reference: Path) -> None:
    source = ("--set", f"modules.hard.file={reference.parent / 'me' / 'zjet_200.lhe.gz'}")
    expect_whole(program.produce("run", "read_lhe.json", "--overlay", "hadrons.json", *source, *STORE), 200)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('modules.resonances.w_plus=["quark"]', "quarks"),
        ("modules.remnants.primordial_kt=-1", "primordial_kt"),
        ("modules.hadronise.input=shower", "BeamRemnants"),
    ],
)
def test_impossible_settings_are_refused(program: Program, setting: str, cause: str) -> None:
    job = ("pp_partons.json", "--overlay", "hadrons.json", "--set", "modules.hard.process=p p > t t~")
    assert cause in program.refuse("run", *job, "--set", setting)
