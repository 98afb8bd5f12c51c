"""configs/pp_partons.json, as users run it."""

import csv
import json
import shutil
from pathlib import Path
from typing import Any

import pytest

from tests.standalone.program import Output, Program, usable_levels

EVENTS = 333  # no multiple of any batch size or shard count below
QUICK = {
    "process": "p p > e+ e- j",
    "adaptation": {"training_trials": 5000, "precision": 0.05, "overweight_share": 0.1},
    "scale_variations": [[2, 0.5]],
}


def job(**keys: Any) -> tuple[str, ...]:
    overlay = {"digest": True, "events": EVENTS, "modules": {"hard": keys}}
    return ("run", "pp_partons.json", "--overlay", json.dumps(overlay))


def physics(output: Output) -> dict[str, Any]:
    return {"digest": output.summary["digest"], "results": output.results("hard")}


@pytest.fixture(scope="module")
def saved(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Output:
    runner = Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("partons"))
    return runner.produce(*job(**QUICK, save_state="state.json"), "--threads", 1, "--backend", "scalar")


@pytest.mark.threads
@pytest.mark.parametrize(("threads", "batch_size"), [(1, 1), (2, 17), (64, 5), (2, 1000)])
def test_threads_and_batch_size(program: Program, saved: Output, threads: int, batch_size: int) -> None:
    output = program.produce(*job(**QUICK), "--threads", threads, "--batch-size", batch_size)
    assert physics(output) == physics(saved)


@pytest.mark.backends
def test_backends(program: Program, build: Path, saved: Output) -> None:
    assert physics(program.produce(*job(**QUICK), "--backend", "emulated")) == physics(saved)
    for level in usable_levels(build):
        output = program.produce(*job(**QUICK), "--backend", "cpu", "--set", f"instruction_set={level}")
        assert physics(output) == physics(saved)


def test_shards_merge_into_the_whole(program: Program, saved: Output) -> None:
    shards = [program.produce(*job(**QUICK), "--shard", f"{i}/3", out=f"shard{i}").folder for i in (2, 0, 1)]
    assert physics(program.produce("merge", *shards)) == physics(saved)


def test_the_stored_configuration_runs_again(program: Program, saved: Output) -> None:
    assert physics(program.produce("run", saved.folder / "config.json")) == physics(saved)


def test_a_saved_state_replaces_the_adaptation(program: Program, saved: Output) -> None:
    again = job(**QUICK, load_state=str(saved.folder.parent / "state.json"))
    assert physics(program.produce(*again)) == physics(saved)
    other = program.produce(*again, "--seed", 2)
    assert other.summary["digest"] != saved.summary["digest"]
    assert other.results("hard")["cross_section_pb"] == saved.results("hard")["cross_section_pb"]


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("modules.hard.sqrt_s=14000", "sqrt_s"),
        ("modules.hard.cuts.min_jet_pt=20", "cuts.min_jet_pt"),
        ("modules.hard.scale=91", "scale"),
        ("modules.hard.process=p p > mu+ mu- j", "process"),
        ("setup.model.z_width=2.5", "model.z_width"),
    ],
)
def test_a_state_from_other_settings_is_refused(
    program: Program, saved: Output, setting: str, named: str
) -> None:
    again = job(**QUICK, load_state=str(saved.folder.parent / "state.json"))
    message = program.refuse(*again, "--set", setting)
    assert "state.json" in message
    assert f"other settings than this job's ({named}:" in message


def test_a_state_follows_the_contents_of_a_set_and_not_its_place(
    program: Program, root: Path, saved: Output
) -> None:
    name = "NNPDF23_lo_as_0130_qed"
    copy = shutil.copytree(next((root / "external" / "data").rglob(name)), program.folder / name)
    again = job(**QUICK, pdf=f"./{name}", load_state=str(saved.folder.parent / "state.json"))
    assert physics(program.produce(*again)) == physics(saved)
    member = copy / f"{name}_0000.dat"
    member.write_text("ForcePositive: 2\n" + member.read_text())
    assert "pdf_checksum" in program.refuse(*again)


def test_a_damaged_state_is_refused(program: Program, saved: Output) -> None:
    text = (saved.folder.parent / "state.json").read_text()
    lopsided = json.loads(text)
    lopsided["state"]["groups"][1]["grids"][0][3] *= 2
    for content, cause in [
        (text[: len(text) // 2], "bad.json:"),
        (lopsided, "do not add up to 1"),
        ({**json.loads(text), "format": 2}, "format 2"),
        ({"events": 3}, "no adapted state"),
    ]:
        assert cause in program.refuse(*job(**QUICK, load_state=program.write("bad.json", content)))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"process": "u d > e+ e- u u"}, "charge"),
        ({"process": "p p > e+ e- x"}, "'x'"),
        ({"process": "p p > " + "j " * 20}, "legs"),
        ({"cuts": {"min_jet_pt": 0}}, "infinite"),
        ({"cuts": {"min_jet_pt": "7 TeV"}}, "no phase space"),
        ({"process": "p p > ve ve~", "cuts": {"min_missing_pt": 10}}, "no phase space"),
        ({"process": "p p > t t~", "bias": {"variable": "leading_jet_pt"}}, "needs a jet"),
        ({"save_state": "."}, "plain file"),
        ({"adaptation": {"training_trials": 1000, "max_trials": 1}}, "max_trials"),
        ({"pdf": "NoSuchSet"}, "NoSuchSet"),
        ({"pdf_variations": [500]}, "500"),
        ({"scale": "ht/3"}, "ht/2"),
        ({"scale": -5}, "scale"),
        ({"process": "e+ e- > j j", "all_pdf_variations": True}, "lepton beams"),
    ],
)
def test_bad_settings(program: Program, keys: dict[str, Any], cause: str) -> None:
    assert cause in program.refuse(*job(**keys))


def test_cuts_far_above_a_resonance_are_sampled_well(program: Program) -> None:
    keys = {"process": "p p > mu+ vm", "cuts": {"min_lepton_pt": "3 TeV"}}
    assert program.produce(*job(**keys)).results("hard")["unweighting_efficiency"] > 0.02


def test_a_scale_may_carry_a_unit(program: Program) -> None:
    plain = physics(program.produce(*job(**QUICK, scale=500)))
    assert physics(program.produce(*job(**QUICK, scale="0.5 TeV"))) == plain


def test_jets_from_leptons_go_on_to_hadrons(program: Program) -> None:
    hard = {
        **QUICK,
        "type": "HardProcess",
        "process": "e+ e- > j j j j",
        "sqrt_s": 250,
        "scale_variations": [],
    }
    overlay = json.dumps({"modules": {"hard": hard, "analysis": None}})
    assert program.produce("run", "lep.json", "--overlay", overlay, "--events", 50).summary["events"] == 50


def test_reference_cross_sections(program: Program, reference: Path) -> None:
    folder = reference.parent / "me"
    if not folder.is_dir():
        pytest.skip(f"no reference cross sections in {folder}")
    with (folder / "cross_sections.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 5
    for row in rows:
        keys = {
            "process": row["process"],
            "pdf": str(folder / "pdf" / "CT14lo"),
            "scale": float(row["mu_GeV"]),
        }
        results = program.produce(*job(**keys)).results("hard")
        expected, error = float(row["sigma_pb"]), float(row["error_pb"])
        allowed = max(0.01 * expected, 3 * (error**2 + results["error_pb"] ** 2) ** 0.5)
        assert results["cross_section_pb"] == pytest.approx(expected, abs=allowed), row["process"]
        assert results["error_pb"] < 0.003 * expected, row["process"]
