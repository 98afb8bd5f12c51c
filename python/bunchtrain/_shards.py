"""The folder in which a distributed job gathers its shards, and a worker's part in filling it."""

import fcntl
import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bunchtrain._errors import Error, InputError
from bunchtrain._job import Job

_LOCK_WAIT_S = 60
_CHECK_INTERVAL_S = 1


@dataclass(frozen=True)
class Shard:
    """`token` is a file that exists while the caller waits. A worker that sees it shares the file system."""

    index: int
    count: int
    token: Path

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"

    @property
    def folder(self) -> Path:
        """In a folder of this name, a shard keeps even the files that have paths of their own."""
        return self.token.parent / f"shard-{self.index}-of-{self.count}"

    def run(self, job: Job) -> dict[str, bytes]:
        """On a worker. Returns the files that it could not put into the folder itself."""
        if self.token.exists():
            self._run_in_place(job)
            return {}
        with tempfile.TemporaryDirectory(prefix="bunchtrain-") as scratch:
            folder = Path(scratch, self.folder.name)
            job.run(folder, shard=str(self))
            files = filter(Path.is_file, folder.rglob("*"))
            return {str(file.relative_to(folder)): file.read_bytes() for file in files}

    def store(self, files: dict[str, bytes]) -> None:
        """On the caller's machine, with what `run` returned."""
        if files:
            shutil.rmtree(self.folder, ignore_errors=True)
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    def _run_in_place(self, job: Job) -> None:
        checked = time.monotonic()

        def stop_if_abandoned(*_: object) -> None:  # Dask cannot cancel a task that has started
            nonlocal checked
            if time.monotonic() - checked > _CHECK_INTERVAL_S:
                checked = time.monotonic()
                if not self.token.exists():
                    raise Error("the caller has given up")

        # A worker that the scheduler has lost may still be writing.
        self.folder.mkdir(exist_ok=True)
        with _locked(self.folder, _LOCK_WAIT_S):
            pass
        job.run(self.folder, resume=True, progress=stop_if_abandoned, shard=str(self))


@contextmanager
def gathering(out: Path, resume: bool) -> Iterator[Path]:
    """Gives the token. The shards are removed if all goes well, and else stay for a resumed run."""
    folder = out.absolute() / ".shards"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{out}: cannot write to this output folder: {error.strerror}") from error
    with _locked(folder, 0):
        for stale in folder.glob("waiting-*"):
            stale.unlink()
        for earlier in () if resume else list(folder.iterdir()):
            shutil.rmtree(earlier)
        token = folder / f"waiting-{uuid.uuid4().hex}"
        token.touch()
        try:
            yield token
        finally:
            token.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)


def earlier_count(token: Path) -> int | None:
    """Into how many shards an interrupted run had cut the job."""
    return next((int(folder.name.rpartition("-")[2]) for folder in token.parent.glob("shard-*-of-*")), None)


@contextmanager
def _locked(folder: Path, wait_s: float) -> Iterator[None]:
    """The lock that a job takes on its output folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + wait_s
        while not _lock(descriptor):
            if time.monotonic() >= deadline:
                raise Error(f"{folder}: another job is writing to this folder")
            time.sleep(0.1)
        yield
    finally:
        os.close(descriptor)


def _lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)  # a file system without locks is no reason not to run
    return True
