"""Files appear under their names only when whole."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bunchtrain._errors import InputError


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """A path to write to. If all goes well, it reaches the disk and then replaces the file."""
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".bunchtrain-{uuid.uuid4().hex}"
    try:
        yield draft
        _sync(draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # not every folder can be synced
        _sync(target.parent)


def write_whole(file: Path, text: str) -> None:
    """Makes the folder if need be. Raises InputError if the path cannot be written."""
    content = text.encode(errors="replace")
    try:
        if file.exists() and not file.is_file():  # a device or pipe must not be replaced
            file.write_bytes(content)
            return
        with draft_of(file) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise InputError(f"{file}: cannot write it: {error.strerror}") from error


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
