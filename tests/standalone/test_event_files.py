"""What the program writes can be read, by it and by others, and what it finds in files is right."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest

from tests.standalone.program import EVENTS, Argument, Output, Program, chain_job

TRACKS = "products/tracking.tracks/"


def track(program: Program, events: Path, *options: Argument) -> Output:
    """Finds tracks as the chain job does."""
    setup = json.dumps(
        {"setup": chain_job()["setup"], "modules": {"hdf5": {"type": "Hdf5Writer", "input": "tracking"}}}
    )
    return program.produce(
        "track", events, "--detector", "mkfit-toy", "--overlay", setup, "--tracks-csv", "tracks.csv", *options
    )


def test_plain_h5py_reads_tracks_and_their_hits(plain: Output) -> None:
    with h5py.File(plain.folder / "events.h5") as file:
        assert file.attrs["format_version"] == 1
        assert json.loads(file.attrs["provenance"]) == json.loads((plain.folder / "config.json").read_text())
        assert list(file["event_numbers"]) == list(range(EVENTS))
        tracks, hits = file[TRACKS], file["products/hits.hits"]
        assert tracks["offsets"][-1] == len(tracks["chi2"]) == plain.results("tracking")["tracks"]
        assert tracks["x"].attrs["unit"] == b"mm"

        # A track's state is at its first hit, which is counted from the start of its event.
        event = np.repeat(np.arange(EVENTS), np.diff(tracks["offsets"]))
        first_hit = hits["offsets"][:][event] + tracks["hits/hit"][:][tracks["hits/offsets"][:-1]]
        distance = np.hypot(
            tracks["x"][:] - hits["x"][:][first_hit], tracks["y"][:] - hits["y"][:][first_hit]
        )
        assert np.median(distance) < 0.1  # the resolution in r-phi


def test_tracking_from_the_hdf5_file_gives_the_same_bits(program: Program, plain: Output) -> None:
    again = track(program, plain.folder / "events.h5").datasets()
    columns = {name: values for name, values in plain.datasets().items() if name.startswith(TRACKS)}
    assert len(columns) > 20
    assert [name for name, values in columns.items() if again[name].tobytes() != values.tobytes()] == []


def test_tracking_from_the_mkfit_file_finds_the_same_hits(program: Program, plain: Output) -> None:
    track(program, plain.folder / "events.bin")
    again, first = (
        set((folder / "tracks.csv").read_text().split()) for folder in (program.folder, plain.folder)
    )
    assert len(again ^ first) < 0.01 * len(first)  # the file is in cm, which rounds differently


def test_a_changed_input_is_noticed_by_a_rerun_and_refused_by_resume(program: Program, plain: Output) -> None:
    events = Path(shutil.copy(plain.folder / "events.bin", program.folder))
    command: list[Argument] = ["track", events, "--detector", "mkfit-toy"]
    stored = program.produce(*command, "--events", 5).folder / "config.json"
    assert program.call("run", stored, "--out", "again").stderr == ""

    shutil.copy(program.run_chain("--seed", 2, out="other").folder / "events.bin", events)
    assert "events.bin" in program.call("run", stored, "--out", "again").stderr
    assert "cannot resume" in program.refuse(*command, "--resume", "--out", "out")


@pytest.mark.parametrize("backend", ["cpu", "emulated"])
def test_bad_seeds_are_counted_and_leave_their_neighbours_alone(
    program: Program, plain: Output, backend: str
) -> None:
    spoilt = Path(shutil.copy(plain.folder / "events.h5", program.folder / "spoilt.h5"))
    with h5py.File(spoilt, "r+") as file:
        seeds = file["products/seeds.seeds"]
        seeds["x"][1] = np.nan
        seeds["phi"][3] = np.inf
        for name in seeds:
            if name.startswith("cov_"):
                seeds[name][6] = 0
    output = track(program, spoilt, "--events", 1, "--backend", backend)
    assert output.results("tracking")["invalid_seeds"] == 3

    before, after = plain.datasets(), output.datasets()
    seed = before[TRACKS + "seed"][: before[TRACKS + "offsets"][1]]
    others = np.flatnonzero(~np.isin(seed, [1, 3, 6]))
    assert len(others) == len(seed) - 3
    for column in ("seed", "x", "phi", "chi2"):
        assert after[TRACKS + column].tobytes() == before[TRACKS + column][others].tobytes(), column


def gun(**keys: Any) -> list[str]:
    return ["--overlay", json.dumps({"modules": {"gun": keys, "hits": {"noise_hits": 0, "inefficiency": 0}}})]


def test_empty_events_are_written_and_read(program: Program) -> None:
    empty = program.run_chain(*gun(multiplicity=0), out="empty")
    for name in ("events.bin", "events.h5"):
        output = track(program, empty.folder / name)
        assert (output.summary["events"], output.results("tracking")["tracks"]) == (EVENTS, 0)


def test_a_job_of_no_events_writes_files_that_read(program: Program) -> None:
    nothing = program.run_chain("--events", 0, out="nothing")
    for name in ("events.bin", "events.h5"):
        assert track(program, nothing.folder / name).summary["events"] == 0


def test_tracks_across_phi_pi_with_empty_endcaps(program: Program) -> None:
    edge = gun(multiplicity=10, pt_min=1, pt_max=3, eta_min=-0.8, eta_max=0.8, phi_min=3.0, phi_max=3.3)
    output = program.run_chain(*edge)
    assert set(output.datasets()["products/hits.hits/layer"]) == set(range(10))
    assert output.results("validation")["hit_efficiency"] > 0.99


def score(reference: Path, events: Path, tracks: Path) -> dict[str, float]:
    command: list[str | Path] = [sys.executable, "-B", reference / "score.py", events, tracks, "--json"]
    scores: dict[str, float] = json.loads(subprocess.check_output(command))
    return scores


def test_efficiency_and_fakes_on_mkfits_dense_sample(program: Program, reference: Path) -> None:
    events = reference / "toy_dense.bin"
    program.succeed("track", events, "--detector", "mkfit-toy", "--tracks-csv", "tracks.csv")
    scores = score(reference, events, program.folder / "tracks.csv")
    assert scores["efficiency"] >= 0.996
    assert scores["fake_rate"] <= 0.004


def test_the_validator_agrees_with_the_reference_scorer(plain: Output, reference: Path) -> None:
    theirs = score(reference, plain.folder / "events.bin", plain.folder / "tracks.csv")
    for figure in ("efficiency", "fake_rate", "duplicate_rate", "hit_efficiency", "hit_purity"):
        assert plain.results("validation")[figure] == pytest.approx(theirs[figure], abs=1e-9), figure
