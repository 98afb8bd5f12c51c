import json
import math
from pathlib import Path
from typing import Any

import pytest

from bunchtrain import Error, InputError, Job, tune
from bunchtrain._figure import Formula
from tests.standalone.program import Program

ALPHA_S = "modules.shower.alpha_s"
CANDIDATES = "modules.tracking.iteration.m_params.maxCandsPerSeed"
SUMMARY = {
    "events": 4,
    "modules": {
        "a": {"cpu_s": 2.0, "results": {"x": 3, "by": {"4": 5}, "none": None}},
        "b-c": {"results": {"y": 7}},
    },
}


@pytest.fixture(scope="module")
def tracking() -> Job:
    return Job(
        "toy_tracking.json", ["material.json"], {"modules.gun.multiplicity": 3000}, events=1, threads=1
    )


def test_chi2_against_data_brings_a_spoilt_coupling_back(tmp_path: Path) -> None:
    job = Job("lep.json", events=2000, threads=1)
    fitted = job.config["modules"]["shower"]["alpha_s"]
    spoilt = job.replace(settings={ALPHA_S: 0.09})
    out = tmp_path / "tuned.json"
    tuning = tune(spoilt, {ALPHA_S: (0.085, 0.135)}, minimise="analysis.chi2_mean", trials=16, out=out)

    assert tuning.trials[0].figure == tuning.start.figure, "the job's own value is tried first"
    assert tuning.best.figure == min(trial.figure for trial in tuning.trials if not trial.error)
    assert tuning.best.values[ALPHA_S] == pytest.approx(fitted, abs=0.006)
    assert tuning.best.figure != tuning.best_again.figure < tuning.start_again.figure / 2
    assert json.loads(out.read_text()) == tuning.overlay
    assert spoilt.replace([out]).run()["modules"]["analysis"]["results"]["chi2_mean"] == tuning.best.figure


def test_a_small_space_is_tried_whole_and_a_function_can_be_the_figure(tracking: Job) -> None:
    def figure(summary: dict[str, Any]) -> float:
        results = summary["modules"]["validation"]["results"]
        return float(results["efficiency"] - results["fake_rate"])

    tuning = tune(tracking, {CANDIDATES: [0, 1, 6]}, maximise=figure)
    impossible, one, six = tuning.trials
    assert "maxCandsPerSeed" in impossible.error
    assert math.isnan(impossible.figure)
    assert one.figure < six.figure
    assert tuning.best is six


def test_a_search_repeats_and_keeps_to_its_ranges() -> None:
    job = Job({"events": 1, "modules": {"gun": {"type": "ParticleGun"}}}, threads=1)
    keys: dict[str, Any] = {"events": (1, 50), "modules.gun.pt_max": (1.0, 1e3, "log"), "seed": [4, 5]}
    one, other = (tune(job, keys, minimise="abs(events - 20)", trials=14) for _ in range(2))
    assert [trial.values for trial in one.trials] == [trial.values for trial in other.trials]
    for events, pt, seed in (trial.values.values() for trial in one.trials):
        assert (type(events), 1 <= events <= 50, 1 <= pt <= 1e3, seed in (4, 5)) == (int, True, True, True)


def test_the_command_writes_an_overlay_that_run_takes(build: Path, tmp_path: Path) -> None:
    program = Program(build / "bin" / "bunchtrain", tmp_path)
    job = (
        "toy_tracking.json",
        "--overlay",
        "material",
        "--events",
        1,
        "--set",
        "modules.gun.multiplicity=3000",
    )
    figure = "validation.efficiency - validation.fake_rate - 1e-9 * tracking.cpu_s"
    search = ("--vary", f"{CANDIDATES}=1,6", "--range", "modules.seeds.hits=3:4", "--maximise", figure)
    assert f"{CANDIDATES}=6" in program.succeed("tune", *job, *search, "--out", "tuned.json")
    assert json.loads((tmp_path / "tuned.json").read_text())["modules"]["seeds"]["hits"] in (3, 4)
    program.succeed("run", *job, "--overlay", "tuned.json")
    assert "one figure" in program.refuse("tune", *job, "--range", f"{CANDIDATES}=1:6")


@pytest.mark.parametrize(
    ("keys", "figure", "cause"),
    [
        ({"modules.gun.pt_mx": (2.0, 3.0)}, "events", "pt_max"),
        ({CANDIDATES: (6, 1)}, "events", "the lower first"),
        ({CANDIDATES: (1, math.nan)}, "events", "finite"),
        ({CANDIDATES: (0, 6, "log")}, "events", "above 0"),
        ({CANDIDATES: []}, "events", "a list of values"),
        ({}, "events", "at least one key"),
        ({CANDIDATES: (1, 6)}, "validation.eficiency", "did you mean 'efficiency'"),
    ],
)
def test_bad_input_is_refused_before_the_search(tracking: Job, keys: Any, figure: str, cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        tune(tracking, keys, maximise=figure, progress=lambda _: pytest.fail("a trial ran"))


def test_no_overlay_is_written_if_every_trial_fails(tracking: Job, tmp_path: Path) -> None:
    with pytest.raises(Error, match="all 2 trials failed"):
        tune(tracking, {CANDIDATES: (1, 2)}, maximise="1 / 0", out=tmp_path / "tuned.json")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a.x - 2 * a.cpu_s / events", 2),
        ("-max(0, a.by['4'] - 1) ** 2", -16),
        ("modules['b-c'].y", 7),
        ("a.none + 1", math.nan),
        ("log(-a.x)", math.nan),
        ("9 ** 9 ** 9", math.nan),
    ],
)
def test_formulae(text: str, value: float) -> None:
    assert Formula(text)(SUMMARY) == pytest.approx(value, nan_ok=True)


def test_a_result_is_suggested_from_any_depth() -> None:
    summary = {"modules": {"a": {"launches": 1, "results": {"data": {"pt": {"chi2_per_bin": 1}}}}}}
    with pytest.raises(InputError, match=r"did you mean 'data\.pt\.chi2_per_bin'"):
        Formula("a.chi2_mean")(summary)


@pytest.mark.parametrize("text", ["a.x +", "a", "a.x.real", "print(1)", "a.x > 1", "abs()", "'3'", ""])
def test_what_is_no_formula_of_results_is_refused(text: str) -> None:
    with pytest.raises(InputError, match="the figure"):
        Formula(text)(SUMMARY)
