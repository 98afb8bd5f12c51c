"""Files appear under their names only when whole."""

import uuid
from pathlib import Path

from bunchtrain._errors import InputError


def write_whole(file: Path, text: str) -> None:
    """Makes the folder if need be. Raises InputError if the path cannot be written."""
    target = file.resolve()
    draft = target.parent / f".bunchtrain-{uuid.uuid4().hex}"
    content = text.encode(errors="replace")
    try:
        if file.exists() and not file.is_file():  # a device or pipe must not be replaced
            file.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{file}: cannot write it: {error.strerror}") from error
