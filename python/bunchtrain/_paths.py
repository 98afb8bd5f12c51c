"""Where the compiled tree lies: inside the installed package, or in a build folder."""

from pathlib import Path

import _bunchtrain


def _tree() -> Path:
    return Path(_bunchtrain.library_folder()).parent


def program() -> Path:
    """The `bunchtrain` program that belongs to this package."""
    return _tree() / "bin" / "bunchtrain"


def data_folder() -> Path:
    """The folder of the shipped jobs, in `configs`, and tables, in `data`."""
    return _tree() / "share" / "bunchtrain"
