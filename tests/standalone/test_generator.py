"""The whole e+e- chain of configs/lep.json, as users run it."""

import json
from pathlib import Path
from typing import Any

import pytest

from standalone.benchmarks.event_records import check_events
from standalone.tune.measurements import predict, read_bins, read_json
from tests.standalone.program import Output, Program, usable_levels

EVENTS = 333  # no multiple of any batch size or shard count below
STORE = ("--overlay", json.dumps({"modules": {"store": {"type": "Hdf5Writer", "input": "decays"}}}))


def run_lep(program: Program, *options: str | int, out: str = "out") -> Output:
    varied = ("--set", "modules.shower.variations=[2]", "--set", "digest=true")
    return program.produce("run", "lep.json", "--events", EVENTS, *varied, *options, out=out)


def physics(output: Output) -> dict[str, Any]:
    summary = output.summary
    histograms = (output.folder / "histograms.yoda").read_text().splitlines()
    return {
        "digest": summary["digest"],
        "results": {label: module["results"] for label, module in summary["modules"].items()},
        "histograms": [line for line in histograms if not line.startswith("#")],
    }


@pytest.fixture(scope="module")
def expected(build: Path, tmp_path_factory: pytest.TempPathFactory) -> dict[str, Any]:
    runner = Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("lep"))
    return physics(run_lep(runner, "--threads", 1, "--backend", "scalar"))


@pytest.mark.threads
@pytest.mark.parametrize(("threads", "batch_size"), [(1, 1), (2, 17), (64, 5), (2, 1000)])
def test_threads_and_batch_size(
    program: Program, expected: dict[str, Any], threads: int, batch_size: int
) -> None:
    assert physics(run_lep(program, "--threads", threads, "--batch-size", batch_size)) == expected


@pytest.mark.backends
def test_backends(program: Program, build: Path, expected: dict[str, Any]) -> None:
    assert physics(run_lep(program, "--backend", "emulated")) == expected
    for level in usable_levels(build):
        assert physics(run_lep(program, "--backend", "cpu", "--set", f"instruction_set={level}")) == expected


def test_shards_merge_into_the_whole(program: Program, expected: dict[str, Any]) -> None:
    shards = [run_lep(program, "--shard", f"{i}/4", out=f"shard{i}").folder for i in (2, 0, 3, 1)]
    assert physics(program.produce("merge", *shards)) == expected


def test_another_seed_gives_other_events(program: Program, expected: dict[str, Any]) -> None:
    assert physics(run_lep(program, "--seed", 2))["histograms"] != expected["histograms"]


def test_an_event_is_the_same_alone(program: Program) -> None:
    def last_event(*options: str | int) -> str:
        output = program.produce("run", "lep.json", "--overlay", "overlays/hepmc3.json", *options)
        return (output.folder / "events.hepmc3").read_text().split("\nE ")[-1]

    alone = last_event("--first-event", 299, "--events", 1)
    assert alone.startswith("299 ")
    assert particle_lines(alone) == particle_lines(last_event("--events", 300))


def particle_lines(event: str) -> list[str]:
    return [line for line in event.splitlines() if line.startswith(("P ", "V ", "W "))]


@pytest.mark.parametrize("overlay", ["{}", "overlays/gaps.json"])
@pytest.mark.parametrize("energy", [2, 3.8, 10.58, 91.2, 1000, 14000])
def test_every_event_is_whole(program: Program, energy: float, overlay: str) -> None:
    options = ("--overlay", overlay, "--set", f"modules.hard.sqrt_s={energy}", *STORE)
    output = program.produce("run", "lep.json", "--events", 1000, *options)
    check = check_events(output.folder / "events.h5", energy)
    assert (check.events, check.faults) == (1000, 0)
    assert check.worst_momentum < 1e-9
    assert output.results("decays")["undecayed"] == 0


def test_the_default_tune_describes_the_data(program: Program, root: Path) -> None:
    output = program.produce("run", "lep.json", "--events", 30_000)
    results = output.results("analysis")
    assert results["chi2_median"] <= 1.5
    assert results["chi2_mean"] <= 2.5
    assert max(results["chi2_per_bin"].values()) <= 10
    assert results["mean_charged_multiplicity"] == pytest.approx(20.76, rel=0.02)  # the PDG's average

    paths = {f"/PDG_HADRON_MULTIPLICITIES/d{row:02}-x01-y03" for row in (1, 2, 3, 4, 38, 39)}
    bins = [entry for entry in read_bins(root / "external/data/lep/measurements.json") if entry.path in paths]
    values, _ = predict(output.folder / "histograms.yoda", bins)
    assert len(bins) == len(paths)
    assert list(values) == pytest.approx([entry.value for entry in bins], rel=0.1)


def test_the_defaults_are_the_result_of_the_tune(program: Program, root: Path) -> None:
    result = root / "standalone/tune/result.json"
    assert len(read_json(result)["modules"]["hadronise"]) > 5
    assert program.succeed("config", "lep.json", "--overlay", result) == program.succeed("config", "lep.json")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("modules.hard.sqrt_s=0.5", "GeV"),
        ("modules.hard.order=fixed_nlo", "cannot be showered"),
        ("modules.hadronise.light.max_mass=0.1", "fission would never end"),
        ("modules.decays.clusters.masses.gluon=0.4", "cannot split"),
    ],
)
def test_impossible_settings_are_refused(program: Program, setting: str, cause: str) -> None:
    assert cause in program.refuse("run", "lep.json", "--set", setting)


def test_a_set_up_item_that_nothing_uses_gives_a_warning(program: Program) -> None:
    model = ("--events", 1, "--set", "setup.model.z_mass=90", "--out", "out")
    assert "setup.model has no effect" in program.call("run", "lep.json", *model).stderr
    assert "no effect" not in program.call("run", "pp_z.json", *model).stderr
