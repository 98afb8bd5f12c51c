"""Events stream through pipes in both directions, and a pipe's other end cannot make a job hang."""

import gzip
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

from tests.standalone.hepmc3_files import COPY_JOB, event_lines, write_random_file
from tests.standalone.program import TIMEOUT, Argument, Output, Program, wait_until

FROM_STDIN = ("--set", "modules.source.file=-")
TO_STDOUT = ("--set", "modules.hepmc3.file=-")
ENDLESS_JOB = {
    "events": 10**15,
    "modules": {"gun": {"type": "ParticleGun"}, "hepmc3": {"type": "HepMC3Writer", "file": "-"}},
}


@pytest.fixture
def text(program: Program) -> bytes:
    """Of in.hepmc3, as the program writes it."""
    write_random_file(program.folder / "in.hepmc3", 30)
    return (program.produce("run", program.write("job.json", COPY_JOB), out="plain").files())["events.hepmc3"]


@contextmanager
def started(program: Program, *options: Argument) -> Iterator[subprocess.Popen[Any]]:
    pipe = subprocess.PIPE
    command = [str(program.path), "run", "job.json", *map(str, options)]
    with subprocess.Popen(command, cwd=program.folder, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.threads
@pytest.mark.parametrize("compress", [False, True])
def test_the_standard_streams_carry_events_and_nothing_else(
    program: Program, text: bytes, compress: bool
) -> None:
    options = ("--set", f"modules.hepmc3.gzip={compress}", "--batch-size", 4, "--threads", 2)
    with started(program, *FROM_STDIN, *TO_STDOUT, *options) as process:
        out, messages = process.communicate(gzip.compress(text) if compress else text, TIMEOUT)
    assert process.returncode == 0
    assert event_lines((gzip.decompress(out) if compress else out).decode()) == event_lines(text.decode())
    assert b"30 events in" in messages


def test_the_first_hundred_bytes_may_be_lost(text: bytes) -> None:
    """As they are when the library reads a standard input."""
    assert text[:100].endswith(b"START_EVENT_LISTING\n")


def test_events_come_out_while_the_input_is_still_open(program: Program, text: bytes) -> None:
    cut = text.index(b"\nU ", text.index(b"\nE 104 "))
    with started(
        program, *FROM_STDIN, *TO_STDOUT, "--batch-size", 1, "--threads", 1, "--out", "out"
    ) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(text[: cut + 1])
        process.stdin.flush()
        assert any(line.startswith(b"E 102 ") for line in iter(process.stdout.readline, b""))
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith(b"END_EVENT_LISTING\n\n")
        assert process.wait(TIMEOUT) == 1
    summary = Output(program.folder / "out").summary
    assert (summary["events"], summary["complete"]) == (2, False)


def test_named_pipes_work_whichever_end_comes_first(program: Program, text: bytes) -> None:
    os.mkfifo(program.folder / "pipe")
    writer = ("--set", "modules.hepmc3.file=pipe")
    reader = ("--set", "modules.source.file=pipe")
    for name, first, second in (("a", writer, reader), ("b", reader, writer)):
        with started(program, *first, "--out", f"{name}1") as process:
            wait_until((program.folder / f"{name}1").exists, process)
            program.produce("run", "job.json", *second, out=f"{name}2")
            assert process.wait(TIMEOUT) == 0
    for folder in ("a2", "b1"):
        assert event_lines((program.folder / folder / "events.hepmc3").read_text()) == event_lines(
            text.decode()
        )
    for folder in ("a1", "a2"):
        assert "passed through the pipe" in program.refuse("merge", folder, "--out", "merged")
    for options in (writer, reader):
        assert "cannot resume" in program.refuse("run", "job.json", *options, "--out", "a1", "--resume")
    assert "give --events" in program.refuse("run", "job.json", *reader, "--shard", "0/2")


def test_a_closed_pipe_ends_the_job_with_a_message(program: Program) -> None:
    program.write("job.json", ENDLESS_JOB)
    with started(program) as process:
        assert process.stdout
        assert process.stderr
        assert process.stdout.readline().startswith(b"HepMC::Version")
        process.stdout.close()
        assert process.wait(TIMEOUT) == 1
        assert b"the reader has closed the pipe" in process.stderr.read()


def test_a_bad_event_ends_the_job_though_the_pipe_stays_open(program: Program, text: bytes) -> None:
    with started(program, *FROM_STDIN, "--batch-size", 1, "--threads", 2) as process:
        assert process.stdin
        process.stdin.write(text[: text.index(b"\nE 104 ")].replace(b"GEV", b"TEV"))
        process.stdin.flush()
        assert process.wait(TIMEOUT) == 2


def test_a_redirected_standard_output_is_appended_to(program: Program, text: bytes) -> None:
    for _ in range(2):
        with (program.folder / "all.hepmc3").open("ab") as file:
            command = [str(program.path), "run", "job.json", *TO_STDOUT]
            subprocess.run(command, cwd=program.folder, stdout=file, timeout=TIMEOUT, check=True)
    assert (program.folder / "all.hepmc3").read_bytes() == 2 * text
    assert (
        program.produce("run", "job.json", "--set", "modules.source.file=all.hepmc3").summary["events"] == 60
    )
