"""Iteration files through the program: CMS's own load, run, save and take patches."""

import json
import struct
from pathlib import Path
from typing import Any

import pytest

from tests.standalone.program import Program

STEPS = [
    "initialStep",
    "highPtTripletStep",
    "lowPtQuadStep",
    "detachedQuadStep",
    "detachedTripletStep",
    "pixelPairStep",
    "pixelLessStep",
    "hltiter0",
]


def in_single_precision(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: in_single_precision(member) for key, member in value.items()}
    if isinstance(value, list):
        return [in_single_precision(element) for element in value]
    return struct.unpack("f", struct.pack("f", value))[0] if isinstance(value, float) else value


def saved(program: Program, detector: str, *patches: str | Path) -> Any:
    return in_single_precision(json.loads(program.succeed("iteration", "--detector", detector, *patches)))


def cms_file(reference: Path, step: str) -> Path:
    return reference / "iterations" / f"mkfit-phase1-{step}.json"


@pytest.mark.parametrize("step", STEPS)
def test_a_cms_file_saves_with_the_same_keys_and_values(program: Program, reference: Path, step: str) -> None:
    file = cms_file(reference, step)
    assert saved(program, "cms-phase1", file) == in_single_precision(json.loads(file.read_text()))


@pytest.mark.parametrize("step", ["initialStep", "detachedTripletStep", "pixelLessStep", "hltiter0"])
def test_a_cms_file_finds_tracks_alike_on_every_backend(program: Program, reference: Path, step: str) -> None:
    job = {
        "events": 3,
        "digest": True,
        "setup": {"detector": {"name": "cms-phase1"}},
        "modules": {
            "gun": {"type": "ParticleGun", "multiplicity": 40, "pt_min": 1, "eta_min": -2.2, "eta_max": 2.2},
            "hits": {"type": "TrackerSimulation"},
            "seeds": {"type": "TruthSeeds", "hits": 4},
            "tracking": {"type": "TrackFinder", "iteration": str(cms_file(reference, step))},
        },
    }
    name = program.write("job.json", job)
    plain = program.produce("run", name, "--backend", "cpu")
    other = program.produce("run", name, "--backend", "emulated", "--batch-size", 2, out="other")
    assert plain.results("tracking")["tracks"] > 60
    assert other.summary["digest"] == plain.summary["digest"]
    assert other.summary["modules"]["tracking"]["host_fallbacks"] == []


def in_the_layout_of_2021(file: dict[str, Any], filtered: bool, tight: bool) -> dict[str, Any]:
    old = {key: value for key, value in file.items() if not key.endswith("_name") and key[:2] == "m_"}
    old |= {"m_requires_quality_filter": filtered, "m_requires_dupclean_tight": tight}
    thresholds = {key[1:] if key[0] == "s" else key[3:]: file[key] for key in file if key[:2] != "m_"}
    old["m_params"] = file["m_params"] | thresholds
    old["m_backward_params"] = file["m_backward_params"] | dict.fromkeys(thresholds, 0.5)
    fits = [f"c_{quantity}_{term}" for quantity in ("dp", "dq", "c2") for term in ("sf", 0, 1, 2)]
    old["m_layer_configs"] = [
        {key: value for key, value in window.items() if key.startswith("m_select")}
        | dict(zip(fits, window["m_winpars_fwd"], strict=True))
        for window in file["m_layer_configs"]
    ]
    return old


@pytest.mark.parametrize(
    ("step", "filtered", "tight"),
    [
        ("initialStep", False, True),
        ("detachedTripletStep", True, True),
        ("pixelPairStep", True, True),
        ("pixelLessStep", True, False),
    ],
)
def test_an_older_layout_saves_as_the_current_one(
    program: Program, reference: Path, step: str, filtered: bool, tight: bool
) -> None:
    file = json.loads(cms_file(reference, step).read_text())
    for window in file["m_layer_configs"]:
        fits = window["m_winpars_fwd"] or window["m_winpars_bkw"] or [0.0] * 12
        window |= {"m_winpars_fwd": fits, "m_winpars_bkw": []}
    old = program.write("old.json", in_the_layout_of_2021(file, filtered, tight))
    assert saved(program, "cms-phase1", old) == in_single_precision(file)


def test_an_iteration_that_takes_no_seed_says_so(program: Program, reference: Path) -> None:
    options = ("--detector", "cms-phase1", "--iteration", cms_file(reference, "lowPtQuadStep"), "--events", 1)
    assert "all seeds are for other iterations" in program.succeed(
        "track", reference / "cms_like.bin", *options
    )


def test_the_keys_of_later_files_are_saved_too(program: Program) -> None:
    later = {
        "m_duplicate_cleaner_name": "phase2:clean_duplicates_sharedhits_pixelpriority_ptadaptive",
        "m_final_pick_track_scorer_name": "",
        "m_post_bkfit_track_scorer_name": "default",
        "m_duplicate_cleaner_track_scorer_name": "keep",
        "m_backward_fit_max_outliers": 3,
        "dc_lowPtRampEnd": 8,
    }
    assert saved(program, "cms-phase2", json.dumps(later)) == saved(program, "cms-phase2") | later


def test_the_detector_may_be_an_mkfit_geometry_file(program: Program) -> None:
    writer = {"writer": {"type": "DetectorWriter", "format": "mkfit"}}
    geometry = program.run_chain("--overlay", json.dumps({"modules": writer})).folder / "geometry.bin"
    assert len(saved(program, str(geometry))["m_layer_configs"]) == 28


def test_patches_apply_in_order_down_to_one_number_of_a_window(program: Program, reference: Path) -> None:
    file = cms_file(reference, "initialStep")
    patch = program.write("patch.json", {"m_params": {"maxCandsPerSeed": 2, "chi2Cut_min": 9}})
    text = '{"m_params": {"maxCandsPerSeed": 3}, "m_layer_configs": {"7": {"m_select_max_dq": "75 mm"}}}'
    expected = in_single_precision(json.loads(file.read_text()))
    expected["m_params"] |= {"maxCandsPerSeed": 3, "chi2Cut_min": 9}
    expected["m_layer_configs"][7]["m_select_max_dq"] = 7.5
    expected["m_layer_configs"][8]["m_winpars_fwd"][4] = 1.5
    setting = "m_layer_configs.8.m_winpars_fwd.4=1.5"
    assert saved(program, "cms-phase1", file, patch, text, "--set", setting) == expected


def test_a_whole_file_takes_nothing_from_the_default(program: Program) -> None:
    whole = saved(program, "mkfit-toy")
    assert whole["m_params"].pop("scoreWindow") > 0
    assert saved(program, "mkfit-toy", program.write("whole.json", whole)) == whole


@pytest.mark.parametrize(("one", "other"), [("cms-phase1", "cms-phase2"), ("cms-phase2", "cms-phase1")])
def test_a_file_for_another_geometry_is_refused(program: Program, one: str, other: str) -> None:
    file = program.write("whole.json", saved(program, one))
    message = program.refuse("iteration", file, "--detector", other)
    assert "whole.json:" in message
    assert "for another geometry" in message


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("m_steering_params.1.m_layer_plan.2.m_layer=72", "names layer 72, but detector 'cms-phase1' has"),
        ("m_seed_partitioner_name=phase2:1", "is another geometry"),
        ("m_layer_configs.3.m_winpars_bkw=[1,2]", "layer 3: m_winpars_bkw has 2 numbers"),
        ("m_backward_params.maxCandsPerSeed=0", "m_backward_params.maxCandsPerSeed: must be at least 1"),
        ("m_steering_params.0.m_bkw_fit_last=150", "m_bkw_fit_last is 150"),
        ("m_post_bkfit_track_scorer_name=kept", "did you mean 'keep'"),
        ("dc_lowPtRampStart=10", "below dc_lowPtRampEnd"),
        ("m_params.useHitSelectionV2=3", "expected true or false"),
    ],
)
def test_a_bad_setting_is_named(program: Program, setting: str, cause: str) -> None:
    assert cause in program.refuse("iteration", "--detector", "cms-phase1", "--set", setting)
