"""Proton collisions from the hard process to stable hadrons, as users run them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pylhe
import pytest

from standalone.benchmarks.event_records import check_events
from tests.standalone.hepmc3_files import read_events
from tests.standalone.program import Output, Program, usable_levels

EVENTS = 101  # no multiple of any batch size or shard count below
STORE = ("--overlay", json.dumps({"modules": {"store": {"type": "Hdf5Writer", "input": "decays"}}}))

# Code, status, mothers, colours, momentum, energy and mass.
LONE_W = """
2 -1 0 0 501 0 0 0 80 80 0
-1 -1 0 0 0 501 0 0 -20 20 0
24 1 1 2 0 0 0 0 60 100 80"""
Z_AND_JET = """
21 -1 0 0 501 502 0 0 135 135 0
1 -1 0 0 502 0 0 0 -135 135 0
23 1 1 2 0 0 120 0 0 150 90
1 1 1 2 501 0 -120 0 0 120 0"""
HALF_DECAYED_TOPS = """
21 -1 0 0 501 502 0 0 200 200 0
21 -1 0 0 502 503 0 0 -200 200 0
6 2 1 2 501 0 120 0 0 200 160
-6 1 1 2 0 503 -120 0 0 200 160
5 1 3 3 501 0 45 60 0 75 0
24 1 3 3 0 0 75 -60 0 125 80"""


def lhe_file(events: list[str]) -> str:
    lines = [
        '<LesHouchesEvents version="3.0">',
        "<init>",
        "2212 2212 6500 6500 0 0 0 0 3 1",
        "1 0 1 1",
        "</init>",
    ]
    for event in events:
        particles = [f"{line} 0 9" for line in event.strip().splitlines()]
        lines += ["<event>", f"{len(particles)} 1 1 90 0.0078 0.12", *particles, "</event>"]
    return "\n".join([*lines, "</LesHouchesEvents>"])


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


def run_lhe(program: Program, file: Path | str, *options: str | int) -> Output:
    source = ("--set", f"modules.hard.file={file}")
    return program.produce("run", "read_lhe.json", "--overlay", "hadrons.json", *source, *STORE, *options)


def expect_valid(event: Any) -> None:
    """As the HepMC3 library sees it."""
    assert [(beam.pid, beam.status) for beam in event.beams] == [(2212, 4)] * 2
    for particle in event.particles:
        assert (particle.end_vertex is None) == (particle.status == 1)
        assert particle.parents or particle.status == 4
    first, second, *others = (
        np.sum([[*p.momentum] for p in vertex.particles_in], axis=0)
        - np.sum([[*p.momentum] for p in vertex.particles_out], axis=0)
        for vertex in event.vertices
    )
    assert np.abs([first + second, *others]).max() < 1e-5  # the beams' vertices balance together


def test_tops_from_an_lhe_file_give_a_valid_hepmc3_record(program: Program) -> None:
    hard = ("--set", "modules.hard.process=p p > t t~", "--overlay", "lhe.json", "--events", 20)
    file = program.produce("run", "pp_partons.json", *hard, out="tops").folder / "events.lhe"
    output = run_lhe(program, file, "--overlay", "hepmc3.json")
    expect_whole(output, 20)
    assert output.results("resonances")["tops"] == 40
    given = pylhe.LHEFile.fromfile(file).events
    for event, original in zip(read_events(output.folder / "events.hepmc3"), given, strict=True):
        expect_valid(event)
        partons, (one, other) = event.pdf_info, original.particles[:2]
        assert (partons.parton_id1, partons.parton_id2) == (one.id, other.id)
        assert (partons.x1, partons.x2) == pytest.approx((one.e / 6500, other.e / 6500))


def test_bosons_that_a_file_leaves_whole_are_decayed(program: Program) -> None:
    output = run_lhe(
        program, program.write("bosons.lhe", lhe_file(50 * [LONE_W, Z_AND_JET, HALF_DECAYED_TOPS]))
    )
    expect_whole(output, 150)
    assert (output.results("resonances")["tops"], output.results("resonances")["bosons"]) == (50, 200)


def test_a_higgs_boson_that_stays_whole_is_reported(program: Program) -> None:
    file = program.write("higgs.lhe", lhe_file([Z_AND_JET, Z_AND_JET.replace("23 1", "25 1"), LONE_W]))
    ((text, count),) = run_lhe(program, file).summary["modules"]["resonances"]["warnings"].items()
    assert "Higgs" in text
    assert count == 1


def test_the_showers_variations_of_top_pairs_have_usable_weights(program: Program) -> None:
    store = {"type": "Hdf5Writer", "products": ["shower.info"]}
    overlay = json.dumps({"modules": {"shower": {"variations": [0.5, 2]}, "store": store}})
    output = run_pp(program, "p p > t t~", "--overlay", overlay, "--events", 2000)
    weights = output.datasets()["products/shower.info/variations/weight"].reshape(-1, 2)
    spread = weights.std(axis=0)
    assert np.all((spread > 0.2) & (spread < 1.5))  # over 8 if the coupling varies down to the cutoff
    assert np.all(np.abs(weights.mean(axis=0) - 1) < 4 * spread / np.sqrt(len(weights)))


def test_madgraphs_events_are_whole(program: Program, reference: Path) -> None:
    expect_whole(run_lhe(program, reference.parent / "me" / "zjet_200.lhe.gz"), 200)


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
