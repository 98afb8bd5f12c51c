"""Turns what users give into the columns of a product."""

import sys
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bunchtrain._errors import InputError

Columns = dict[str, NDArray[Any]]

# The columns that have a value for "none" or "unknown". So have the covariances off the diagonal.
_DEFAULTS = {
    "Particles": {"status": 1, "parent": -1, "end_vertex": -1, "colour": 0, "anticolour": 0}
    | dict.fromkeys(("x", "y", "z", "time"), 0),
    "Hits": {"module": 0, "cluster": 0, "mask": 0},
    "Seeds": {"chi2": 0, "algorithm": 0},
}


def unknown(kind: str, name: object, valid: list[str]) -> str:
    nearest = get_close_matches(str(name), valid, 1, 0)
    return f"unknown {kind} {name!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else "")


def table_of(path: str) -> str:
    """The prefix that the columns of one table share: "hits/" for "hits/hit", and "" for the first."""
    return path[: path.rfind("/") + 1]


def is_awkward(value: object) -> bool:
    return "awkward" in sys.modules and isinstance(value, sys.modules["awkward"].Array)


def flattened(array: Any, prefix: str = "") -> dict[str, Any]:
    """The columns of an Awkward array of lists of records."""
    import awkward as ak

    if array.ndim != 2 or not array.fields:
        raise InputError(
            f"{prefix.rstrip('/') or 'a product'} needs a list of records for each entry, not {array.type}"
        )
    counts = ak.to_numpy(ak.num(array))
    if np.ma.is_masked(counts):
        raise InputError("the Awkward array has None in place of a list")
    rows = ak.flatten(array)
    columns = {prefix + "offsets": np.concatenate([[0], np.cumsum(counts)])}
    for name in rows.fields:
        field = rows[name]
        if field.fields:
            columns |= flattened(field, f"{prefix}{name}/")
        else:
            columns[prefix + name] = ak.to_numpy(field)
    return columns


def completed(type_name: str, empty: Columns, given: Mapping[str, Any]) -> Columns:
    """Every column that `empty` has, in its dtype."""
    for path in given:
        if path not in empty:
            raise InputError(f"{type_name}: {unknown('column', str(path), list(empty))}")
    values = _defaults(type_name, list(empty)) | dict(given)
    lengths = [len(value) for path, value in given.items() if not table_of(path) and np.ndim(value) == 1]
    values.setdefault("offsets", [0, max(lengths, default=1)])
    if missing := [path for path in empty if path not in values]:
        raise InputError(f"{type_name}: these columns are missing: {', '.join(missing)}")

    columns: Columns = {}
    for path, like in empty.items():  # each table's offsets come before its columns
        column = _converted(values[path], like.dtype, f"{type_name}: column '{path}'")
        if column.ndim == 0 and not path.endswith("offsets"):
            column = np.full(columns[table_of(path) + "offsets"].max(initial=0), column)
        columns[path] = np.ascontiguousarray(column)
    return columns


def _defaults(type_name: str, paths: list[str]) -> dict[str, Any]:
    correlations = [path for path in paths if path.startswith("cov_") and len(set(path.split("_")[1:])) == 2]
    return dict.fromkeys(correlations, 0) | _DEFAULTS.get(type_name, {})


def _converted(value: Any, dtype: np.dtype[Any], place: str) -> NDArray[Any]:
    """Rounds a float to the column's precision, and changes no other value."""
    if np.ma.is_masked(value):
        raise InputError(f"{place} has masked or missing values")
    array = np.asarray(value)
    if array.ndim > 1:
        raise InputError(f"{place} must have one dimension, not the shape {array.shape}")
    if array.size == 0:
        return np.empty(0, dtype)
    if array.dtype.kind not in ("iuf" if dtype.kind == "f" else "biu"):
        raise TypeError(f"{place} holds {dtype}, and cannot take {array.dtype}")
    limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
    for extreme in (array.min().item(), array.max().item()):
        if not np.asarray(limits.min).item() <= extreme <= np.asarray(limits.max).item():
            raise InputError(f"{place} holds {extreme}, which is no finite {dtype}")
    return array.astype(dtype, copy=False)
