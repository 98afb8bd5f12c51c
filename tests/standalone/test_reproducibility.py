"""The digest, the results and every file are the same however a job is run."""

import signal
from pathlib import Path

import pytest

from tests.standalone.program import (
    EVENTS,
    LEVEL_FLAGS,
    Output,
    Program,
    usable_levels,
    wait_for_commit,
    wait_until,
)


def test_another_seed_changes_the_digest_and_every_file(program: Program, plain: Output) -> None:
    changed = program.run_chain("--seed", 2).differences_from(plain)
    assert {"digest", "results", "histograms", "events.bin", "tracks.csv"} < set(changed)


@pytest.mark.threads
@pytest.mark.parametrize("batch_size", [1, 7, None])
@pytest.mark.parametrize("threads", [1, 2, 64])
def test_threads_and_batch_size(
    program: Program, plain: Output, threads: int, batch_size: int | None
) -> None:
    output = program.run_chain(
        "--threads", threads, *(["--batch-size", str(batch_size)] if batch_size else [])
    )
    assert output.summary["threads"] == threads
    assert output.differences_from(plain) == []


@pytest.mark.threads
def test_64_threads_are_real_however_few_cores_there_are(program: Program) -> None:
    with program.endless_chain("--threads", 64, "--batch-size", 1) as process:
        wait_until(lambda: len(list(Path(f"/proc/{process.pid}/task").iterdir())) >= 64, process)


@pytest.mark.threads
def test_one_big_event_spread_over_threads(program: Program) -> None:
    big = ("--events", 1, "--set", "modules.gun.multiplicity=10001")
    alone = program.run_chain(*big, "--threads", 1, out="alone")
    assert program.run_chain(*big, "--threads", 64).differences_from(alone) == []


@pytest.mark.backends
@pytest.mark.parametrize("backend", ["cpu", "scalar", "emulated"])
@pytest.mark.parametrize("level", LEVEL_FLAGS)
def test_backends(program: Program, build: Path, plain: Output, level: str, backend: str) -> None:
    if level not in usable_levels(build):
        pytest.skip(f"this CPU lacks {level}, or it is not built; `make test-full` builds every one")
    output = program.run_chain("--backend", backend, "--set", f"instruction_set={level}")
    assert (output.summary["backend"], output.summary["instruction_set"]) == (backend, level)
    assert output.differences_from(plain) == []


@pytest.mark.threads
def test_threads_that_wait_for_a_device(program: Program, plain: Output) -> None:
    output = program.run_chain("--backend", "emulated", "--threads", 8, "--batch-size", 3)
    assert output.differences_from(plain) == []


@pytest.mark.backends
def test_selfcheck_passes_and_says_whether_a_gpu_ran(program: Program) -> None:
    report = program.succeed("selfcheck")
    assert "Self-check passed" in report
    assert ("No GPU ran" in report) != ("The cuda backend ran" in report)


def test_three_shards_merge_to_the_whole_in_any_order(program: Program, plain: Output) -> None:
    shards = [
        program.run_chain("--shard", f"{index}/3", "--batch-size", index + 2, out=f"shard{index}")
        for index in range(3)
    ]
    assert sorted(shard.summary["events"] for shard in shards) == [7, 8, 8]
    assert program.produce("merge", "shard2", "shard0", "shard1").differences_from(plain) == []


def test_an_event_is_the_same_when_run_alone(program: Program, plain: Output) -> None:
    def rows_of_event(output: Output) -> list[str]:
        return [
            row for row in (output.folder / "tracks.csv").read_text().splitlines() if row.startswith("17,")
        ]

    alone = program.run_chain("--first-event", 17, "--events", 1)
    assert rows_of_event(alone) == rows_of_event(plain) != []


@pytest.mark.threads
def test_a_job_killed_three_times_resumes_to_the_same_output(program: Program) -> None:
    output = Output(program.folder / "out")
    for threads in (2, 1, 4):
        done = output.committed_events()
        with program.endless_chain("--resume", "--threads", threads, "--batch-size", 2) as process:
            wait_for_commit(output, done + 5, process)
            process.kill()
            assert process.wait() == -signal.SIGKILL
        assert output.files() == {}, "nothing has its final name before it is whole"

    events = output.committed_events() + EVENTS
    program.run_chain("--resume", "--events", events)
    assert output.differences_from(program.run_chain("--events", events, out="straight")) == []


@pytest.mark.threads
@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU], ids=lambda stop: stop.name
)
def test_a_signal_leaves_whole_files_and_the_job_can_go_on(program: Program, stop: signal.Signals) -> None:
    output = Output(program.folder / "out")
    with program.endless_chain("--threads", 2, "--batch-size", 3) as process:
        wait_for_commit(output, 6, process)
        process.send_signal(stop)
        message = process.communicate()[1]
    assert process.returncode == 1, message
    assert "interrupted" in message
    assert output.summary["complete"] is False

    done = output.summary["events"]
    assert output.differences_from(program.run_chain("--events", done, out="as_far")) == []
    program.run_chain("--resume", "--events", done + 5)
    assert output.differences_from(program.run_chain("--events", done + 5, out="further")) == []


def test_a_job_under_nohup_outlasts_its_terminal(program: Program) -> None:
    output = Output(program.folder / "out")
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with program.endless_chain("--threads", 1, "--batch-size", 1) as process:
            wait_for_commit(output, 1, process)
            process.send_signal(signal.SIGHUP)
            wait_for_commit(output, output.committed_events() + 5, process)
    finally:
        signal.signal(signal.SIGHUP, before)


def test_the_stored_configuration_reruns_the_job(program: Program, plain: Output) -> None:
    first = program.run_chain(
        "--seed", 5, "--overlay", '{"modules": {"gun": {"pt_max": "3000 MeV"}}}', out="first"
    )
    (program.folder / "chain.json").unlink()
    assert first.summary["digest"] != plain.summary["digest"]
    assert program.produce("run", first.folder / "config.json").differences_from(first) == []
