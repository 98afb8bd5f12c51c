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
        ("m_params.useHitSelectionV2=3", "expected true or false"),
    ],
)
def test_a_bad_setting_is_named(program: Program, setting: str, cause: str) -> None:
    assert cause in program.refuse("iteration", "--detector", "cms-phase1", "--set", setting)
