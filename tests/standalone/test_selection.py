"""Training a selection, and iterations that chain through masks, in the real program."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from standalone.selection import train
from tests.standalone.program import Program


def noisy_job(**modules: Any) -> dict[str, Any]:
    """So many hits are lost, and so much noise stands in for them, that many tracks are fake."""
    return {
        "events": 5,
        "digest": True,
        "setup": {"detector": {"name": "toy-barrel", "all_layers": {"radiation_lengths": 0.02}}},
        "modules": {
            "gun": {"type": "ParticleGun", "multiplicity": 600, "pt_min": 0.5, "pt_max": 2},
            "hits": {"type": "TrackerSimulation", "inefficiency": 0.25, "noise_hits": 20000},
            "seeds": {"type": "TruthSeeds", "hits": 3},
            "found": {"type": "TrackFinder"},
            "fit": {"type": "FinalFit", "input": "found"},
            "good": {"type": "TrackSelector", "input": "fit"},
            **modules,
        },
    }


def labelled_job() -> dict[str, Any]:
    return noisy_job(
        good={"type": "TrackSelector", "input": "fit", "write_features": True},
        good_truth={"type": "TrackLabeller", "input": "fit"},
        store={"type": "Hdf5Writer", "products": ["features", "track_truth"]},
    )


def run_script(root: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "standalone.selection.train", *map(str, arguments)]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


def test_our_scores_are_the_librarys(program: Program) -> None:
    job = program.write("job.json", labelled_job())
    (tracks,) = train.read_tracks(program.produce("run", job).folder / "events.h5")
    names = sorted(tracks.features)
    model = train.train(tracks.table(names), tracks.real, trees=30, depth=5)
    program.write("model.json", train.model_text(model, names, ""))
    scored = program.produce("run", job, "--set", "modules.good.model=model.json", out="scored")
    expected = model.decision_function(tracks.table(names))
    assert expected.std() > 0.5
    # Thirty leaves are added in single precision.
    np.testing.assert_allclose(scored.datasets()["products/good.features/score"], expected, atol=1e-5)


def test_a_trained_model_removes_fakes_from_other_events(program: Program, root: Path) -> None:
    events = program.produce("run", program.write("job.json", labelled_job())).folder / "events.h5"
    result = run_script(root, events, "--out", program.folder / "model.json", "--trees", "30")
    assert "held-out" in result.stdout, result.stderr
    rules = {"type": "TrackValidator", "seeds_given": False, "min_hits": 3, "min_new_hits": 0}
    job = noisy_job(
        good={"type": "TrackSelector", "input": "fit", "model": "model.json", "min_score": 1},
        before={**rules, "input": "fit"},
        after={**rules, "input": "good"},
    )
    output = program.produce("run", program.write("use.json", job), "--seed", 2, out="used")
    before, after = output.results("before"), output.results("after")
    assert before["fake_rate"] > 0.05
    assert after["fake_rate"] < 0.7 * before["fake_rate"]
    assert after["efficiency"] > 0.7 * before["efficiency"]


def test_training_refuses_files_without_features(program: Program, root: Path) -> None:
    job = program.write("job.json", {**noisy_job(store={"type": "Hdf5Writer", "input": "good"}), "events": 1})
    for path in (program.produce("run", job).folder / "events.h5", program.folder / job):
        result = run_script(root, path, "--out", program.folder / "model.json")
        assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
        assert str(path) in result.stderr


@pytest.mark.backends
def test_iterations_chain_alike_on_every_backend(program: Program) -> None:
    job = noisy_job(
        good={"type": "TrackSelector", "input": "fit", "min_pt": 1},
        mask={"type": "HitMasker", "input": "good"},
        found2={
            "type": "TrackFinder",
            "input": "mask",
            "masked": True,
            "iteration": {"m_track_algorithm": 5},
        },
        fit2={"type": "FinalFit", "input": "found2"},
        mask2={"type": "HitMasker", "input": "fit2", "masked": True},
        tracks={"type": "TrackMerger", "tracks": ["good", "fit2"]},
        validation={"type": "TrackValidator", "input": "tracks", "seeds_given": False, "state": "perigee"},
    )
    job["modules"]["hits"] = {"type": "TrackerSimulation"}
    name = program.write("job.json", job)
    plain = program.produce("run", name, "--backend", "scalar")
    results = plain.results("validation")
    assert results["efficiency"] > 0.95
    assert results["duplicate_rate"] < 0.01
    assert results["by_algorithm"]["5"]["efficiency"] == pytest.approx(1 / 3, abs=0.04)  # pT below 1 GeV
    assert results["barrel"]["u"]["pull_core_width"] == pytest.approx(1, abs=0.1)
    for backend, batch in (("cpu", 1), ("emulated", 2)):
        other = program.produce("run", name, "--backend", backend, "--batch-size", batch, out=backend)
        assert other.summary["digest"] == plain.summary["digest"]
        assert other.results("validation") == results


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 1 only"),
        ({"tres": []}, "did you mean 'trees'"),
        ({"trees": []}, "no trees"),
        ({"trees": [[["ptt", 1, 1, 2], 0, 0]]}, "did you mean 'pt'"),
        ({"trees": [[0], [["pt", 1, 0, 1], 0]]}, "tree 1, node 0: a split must lead to later nodes"),
        ({"trees": [[["pt", 1, 1, 2**32 + 1], 0]]}, "later nodes"),
        ({"trees": [[["pt", 1]]]}, "a node is"),
        ({"bias": 1e60}, "single precision"),
    ],
)
def test_a_bad_model_is_refused_with_its_line(program: Program, change: dict[str, Any], cause: str) -> None:
    program.write("model.json", json.dumps({"format": 1, "bias": 0, "trees": [[0]], **change}))
    job = program.write(
        "job.json", noisy_job(good={"type": "TrackSelector", "input": "fit", "model": "model.json"})
    )
    message = program.refuse("run", job)
    assert "model.json:1" in message
    assert cause in message


def test_a_merger_refuses_what_is_not_tracks(program: Program) -> None:
    job = program.write("job.json", noisy_job(tracks={"type": "TrackMerger", "tracks": ["good", "seeds"]}))
    assert "'seeds' gives no Tracks" in program.refuse("run", job, "--events", 1)
