"""Each fault gives one line that names it and the documented exit status, and leaves earlier output alone."""

import os
import struct
from collections.abc import Callable
from typing import Any

import pytest

from tests.standalone.program import Argument, Output, Program, chain_job


def refuse(program: Program, earlier: Output, *arguments: Argument, **options: Any) -> str:
    before = earlier.files()
    line = program.refuse(*arguments, "--out", earlier.folder, **options)
    assert earlier.files() == before
    return line


JOB_FAULTS = {
    "misspelt top key": ('"evnts": 5', ["evnts", "'events'"]),
    "misspelt key": ('"modules": {"gun": {"multiplicty": 5}}', ["multiplicty", "'multiplicity'"]),
    "misspelt type": ('"modules": {"tracking": {"type": "TrackFindr"}}', ["TrackFindr", "'TrackFinder'"]),
    "misspelt function": (
        '"modules": {"tracking": {"iteration": {"m_duplicate_cleaner_name": "shared_hit"}}}',
        ["'shared_hit'", "'shared_hits'"],
    ),
    "misspelt detector": ('"setup": {"detector": {"name": "mkfit-toi"}}', ["mkfit-toi", "'mkfit-toy'"]),
    "wrong value type": ('"modules": {"gun": {"multiplicity": "many"}}', ["multiplicity", "many"]),
    "wrong unit": ('"modules": {"gun": {"pt_min": "2 mm"}}', ["pt_min", "mm"]),
    "value out of range": ('"modules": {"hits": {"inefficiency": 1.5}}', ["inefficiency", "1.5"]),
    "missing input": ('"modules": {"tracking": {"input": "seed"}}', ["'seed'", "'seeds'"]),
    "broken JSON": ('"events": 5 6', []),
}


@pytest.mark.parametrize(("fault", "words"), JOB_FAULTS.values(), ids=JOB_FAULTS)
def test_fault_in_a_job(program: Program, earlier: Output, fault: str, words: list[str]) -> None:
    program.write("chain.json", chain_job())
    program.write("job.json", f'{{\n"include": ["chain.json"], // the fault is on line 3\n{fault},\n}}')
    line = refuse(program, earlier, "run", "job.json")
    assert [word for word in ["job.json:3", *words] if word not in line] == [], line


def test_product_that_no_module_makes(program: Program, earlier: Output) -> None:
    job = chain_job()
    del job["modules"]["seeds"]
    line = refuse(program, earlier, "run", program.write("job.json", job))
    assert "tracking" in line
    assert "Seeds" in line


def test_cyclic_input(program: Program, earlier: Output) -> None:
    job = chain_job()
    job["modules"] |= {"ping": {"type": "Empty", "input": "pong"}, "pong": {"type": "Empty", "input": "ping"}}
    line = refuse(program, earlier, "run", program.write("job.json", job))
    assert "cycle: ping needs pong needs ping" in line


def test_include_loop(program: Program, earlier: Output) -> None:
    program.write("a.json", {"include": ["b.json"]})
    program.write("b.json", {"include": ["./a.json"]})
    assert "a.json -> b.json -> a.json" in refuse(program, earlier, "run", "a.json")


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["run", "absent.json"], "absent.json"),
        (["run", "chain.json", "--overlay", "absent.json"], "absent.json"),
        (["run", "chain.json", "--overlay", "hepmc"], "'hepmc3.json'"),
        (["run", "chain.json", "--plugin", "absent.so"], "absent.so"),
        (["run", "chain.json", "--plugin", "chain.json"], "chain.json"),
        (["run", "chain.json", "--thraeds", "2"], "thraeds"),
        (["run", "chain.json", "--threads", "0"], "threads"),
        (["run", "chain.json", "--events", "-1"], "events"),
        (["run", "chain.json", "--shard", "3/3"], "3/3"),
        (["run", "chain.json", "--backend", "cuda", "--device", "999"], "cuda"),
        (["run", "chain.json", "--resume", "--seed", "2"], "seed"),
        (["track", "absent.bin", "--detector", "mkfit-toy"], "absent.bin"),
        (["merge", "absent"], "absent"),
        (["rnu", "chain.json"], "'run'"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_fault_on_the_command_line(
    program: Program, earlier: Output, arguments: list[str], word: str
) -> None:
    program.write("chain.json", chain_job())
    assert word in refuse(program, earlier, *arguments)


def with_count(offset: int, count: int) -> Callable[[bytes], bytes]:
    return lambda data: data[:offset] + struct.pack("<i", count) + data[offset + 4 :]


def with_huge_count_in_second_event(data: bytes) -> bytes:
    (first_size,) = struct.unpack_from("<i", data, 32)
    return with_count(32 + first_size + 4, 2**31 - 1)(data)


FILE_FAULTS: dict[str, Callable[[bytes], bytes]] = {
    "empty": lambda data: b"",
    "cut in the header": lambda data: data[:20],
    "cut in the middle": lambda data: data[: len(data) // 2],
    "last byte missing": lambda data: data[:-1],
    "text": lambda data: b"event,track,layer,hit\n" * 100,
    "unknown version": with_count(4, 99),
    "more events than bytes": with_count(24, 2**31 - 1),
    "event longer than the file": with_count(32, 2**31 - 1),
    "more particles than bytes": with_count(36, 2**31 - 1),
    "negative count": with_count(36, -1),
    "fault after the first batch": with_huge_count_in_second_event,
}


@pytest.mark.parametrize("damage", FILE_FAULTS.values(), ids=FILE_FAULTS)
def test_damaged_event_file(program: Program, earlier: Output, damage: Callable[[bytes], bytes]) -> None:
    (program.folder / "bad.bin").write_bytes(damage(earlier.files()["events.bin"]))
    track = [
        "track",
        "bad.bin",
        "--detector",
        "mkfit-toy",
        "--tracks-csv",
        "out/tracks.csv",
        "--batch-size",
        "1",
    ]
    assert "bad.bin" in refuse(program, earlier, *track, "--set", "commit_interval=0")


def test_truncated_hdf5_file(program: Program, earlier: Output) -> None:
    data = earlier.files()["events.h5"]
    (program.folder / "bad.h5").write_bytes(data[: len(data) // 2])
    assert "bad.h5" in refuse(program, earlier, "track", "bad.h5", "--detector", "mkfit-toy")


def test_more_events_than_the_file_has(program: Program, earlier: Output, plain: Output) -> None:
    track: list[Argument] = ["track", plain.folder / "events.bin", "--detector", "mkfit-toy"]
    assert "23" in refuse(program, earlier, *track, "--events", 24)


def test_the_replay_command_of_a_failed_event_fails_alike(program: Program, earlier: Output) -> None:
    (program.folder / "it's bad.bin").write_bytes(
        with_huge_count_in_second_event(earlier.files()["events.bin"])
    )
    line = refuse(program, earlier, "track", "it's bad.bin", "--detector", "mkfit-toy")
    cause, command = line.split("; replay with: ")
    assert "'source'" in cause
    assert "event 1" in cause
    assert program.refuse(through=["sh", "-c", command]).startswith(cause)


def test_output_folder_that_cannot_be_made(program: Program, earlier: Output) -> None:
    before = earlier.files()
    line = program.refuse("run", program.write("job.json", chain_job()), "--out", "out/summary.json/below")
    assert "out/summary.json/below" in line
    assert earlier.files() == before


def test_read_only_output_folder(program: Program, earlier: Output) -> None:
    # Root writes anywhere unless it gives up the capability.
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    job = program.write("job.json", chain_job())
    earlier.folder.chmod(0o555)
    try:
        assert "Permission denied" in refuse(program, earlier, "run", job, through=as_a_user)
    finally:
        earlier.folder.chmod(0o755)


@pytest.mark.parametrize("writer", ["hdf5", "mkfit", "csv"])
@pytest.mark.parametrize("commit_interval", [0, 1000], ids=["while joining", "while running"])
def test_full_output_folder(program: Program, earlier: Output, writer: str, commit_interval: int) -> None:
    """A limit on the size of files stands in for a full disk: a write fails part of the way through."""
    job: dict[str, Any] = chain_job() | {"events": 200, "batch_size": 20, "commit_interval": commit_interval}
    for other in {"hdf5", "mkfit", "csv", "validation"} - {writer}:
        del job["modules"][other]
    program.write("job.json", job)
    whole = program.produce("run", "job.json", out="whole")
    limit = ["prlimit", f"--fsize={max(map(len, whole.files().values())) * 9 // 10}"]

    line = refuse(program, earlier, "run", "job.json", status=1, through=limit)
    assert f"'{writer}'" in line
    assert "File too large" in line
    if commit_interval == 0:
        assert earlier.committed_events() == 200
        assert program.produce("run", "job.json", "--resume").summary["digest"] == whole.summary["digest"]


def test_merge_refuses_overlapping_shards_and_other_jobs(program: Program, earlier: Output) -> None:
    program.run_chain("--shard", "0/2", out="first")
    program.run_chain("--shard", "0/3", out="overlapping")
    program.run_chain("--shard", "1/2", "--seed", 2, out="other")
    assert "overlapping" in refuse(program, earlier, "merge", "first", "overlapping")
    assert "seed" in refuse(program, earlier, "merge", "first", "other")
