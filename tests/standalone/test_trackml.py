"""`bunchtrain track` on TrackML's files: a stand-in that the tests write, and the challenge's own."""

import gzip
import re
from dataclasses import replace
from pathlib import Path

import pytest

from standalone.benchmarks.trackml_judge import (
    Helix,
    Rates,
    judge_by_hits,
    judge_by_parameters,
    particles_of,
    tracks_of,
)
from tests.standalone.program import Argument, Output, Program
from tests.standalone.trackml_files import write_event, write_sensors

MUONS = 40


@pytest.fixture
def prefix(program: Program) -> Path:
    folder = program.folder / "events"
    folder.mkdir()
    write_sensors(folder)
    write_event(folder / "event1", 1, MUONS)
    return folder / "event1"


def track(program: Program, events: Path, *options: Argument, out: str = "out") -> Output:
    return program.produce("track", events, "--detector", "trackml", *options, out=out)


def parameters(output: Output) -> bytes:
    return output.files()["track_parameters.csv"]


def rates(output: Output, prefix: Path, event: int = 0) -> Rates:
    tracks = tracks_of(output.folder / "track_parameters.csv", event)
    return judge_by_parameters(tracks, list(particles_of(prefix).values()))


def test_helices_are_found_with_their_parameters(program: Program, prefix: Path) -> None:
    output = track(program, prefix)
    assert parameters(output).startswith(b"event,track,charge,pt,eta,phi,d0,z0,hits,chi2\n")
    assert rates(output, prefix) == Rates(MUONS, 1, 0, 0)
    assert judge_by_hits(output.folder / "submission.csv", [prefix], 1) == Rates(MUONS, 1, 0, 0)
    assert output.results("score")["score"] == pytest.approx(1)


@pytest.mark.parametrize("options", [(), ("--tracks-csv", "hits.csv")])
def test_without_an_output_folder_the_parameters_go_to_the_working_one(
    program: Program, prefix: Path, options: tuple[str, ...]
) -> None:
    program.succeed("track", prefix, "--detector", "TrackML", *options)
    assert (program.folder / "track_parameters.csv").read_bytes() == parameters(track(program, prefix))


def test_truth_and_spelling_do_not_change_the_tracks(program: Program, prefix: Path) -> None:
    expected = parameters(track(program, prefix))
    for kind in ("truth", "particles"):
        Path(f"{prefix}-{kind}.csv").unlink()
    for file in list(prefix.parent.iterdir()):
        lines = [",".join(reversed(line.split(","))) for line in file.read_text().splitlines()]
        Path(f"{file}.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))
        file.unlink()
    assert parameters(track(program, prefix, out="other")) == expected


@pytest.mark.backends
def test_a_folder_of_events_is_the_same_however_it_is_run(program: Program, prefix: Path) -> None:
    write_event(prefix.parent / "event2", 2, 0)
    write_event(prefix.parent / "event3", 3, 17)
    plain = track(program, prefix.parent, "--set", "digest=true", "--threads", 1)
    assert rates(plain, prefix.parent / "event3", 2) == Rates(17, 1, 0, 0)
    other = track(
        program, prefix.parent, "--set", "digest=true", "--batch-size", 3, "--backend", "emulated", out="b"
    )
    assert other.summary["digest"] == plain.summary["digest"]
    for shard in (0, 1):
        track(program, prefix.parent, "--shard", f"{shard}/2", out=f"shard{shard}")
    merged = program.produce("merge", "shard0", "shard1", out="merged")
    assert parameters(merged) == parameters(plain)
    assert merged.results("score") == plain.results("score")


def test_later_iterations_take_what_earlier_ones_leave(program: Program, prefix: Path) -> None:
    def finding_above(pt: float) -> list[str]:
        search = {"minPtCut": pt, "minHitsQF": 8}
        return ["--iteration", program.write(f"above{pt}.json", {"m_params": search})]

    output = track(program, prefix, *finding_above(6), *finding_above(3), *finding_above(0))
    found = [output.results(label)["tracks"] for label in ("tracking", "tracking_2", "tracking_3")]
    assert min(found) > 0
    assert sum(found) == MUONS
    assert rates(output, prefix) == Rates(MUONS, 1, 0, 0)


def test_missing_and_damaged_files_are_named(program: Program, prefix: Path) -> None:
    def refusal(events: Argument = prefix) -> str:
        return program.refuse("track", events, "--detector", "trackml", "--out", "out")

    assert "absent-hits.csv" in refusal("absent")
    hits = Path(f"{prefix}-hits.csv")
    packed = gzip.compress(hits.read_bytes())
    hits.write_bytes(packed[:-4])
    assert re.search(r"event1-hits.csv:\d+: .* its gzip data end early", refusal())
    hits.write_bytes(packed[:-8] + bytes(8))
    assert re.search(r"event1-hits.csv:\d+: the gzip data are damaged", refusal())
    sensors = prefix.parent / "detectors.csv"
    sensors.write_text("".join(line for line in sensors.read_text().splitlines(True) if line[:4] != "9,2,"))
    assert "detectors.csv: TrackML's volume 9 has 7 discs, not 6" in refusal()
    sensors.unlink()
    assert "events/detectors.csv" in refusal()


def test_the_judge_counts_misses_fakes_and_duplicates() -> None:
    one, other = Helix(1, 2, 0.5, 3.14, 0, 10, 9), Helix(-1, 5, -2, 1, 0, 10, 9)
    tracks = [
        one,
        replace(one, phi=-3.14),
        replace(other, charge=1),
        replace(other, z0=13),
        replace(one, eta=3),
    ]
    assert judge_by_parameters(tracks, [one, other, replace(other, hits=6)]) == Rates(2, 0.5, 0.5, 0.25)


def test_whole_event_of_the_challenge(program: Program, reference: Path) -> None:
    prefix = reference / "trackml" / "event000021000"
    found = rates(track(program, prefix), prefix)
    assert found.findable == 827
    assert found.efficiency >= 0.92
    assert found.fakes < 0.05
    assert found.duplicates < 0.02


def test_thinned_event_of_the_challenge(program: Program, reference: Path) -> None:
    assert track(program, reference / "trackml" / "event000000001").results("score")["score"] >= 0.8
