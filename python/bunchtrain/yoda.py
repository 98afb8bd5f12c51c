"""Reads YODA 2's text format, which `histograms.yoda` and Rivet's files have, into `hist` objects."""

import gzip
import json
import os
import re
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import hist
import numpy as np

from bunchtrain._titles import axis_labels

__all__ = ["parse", "read"]

_MOST_BYTES = 512 << 20
_BEGIN = re.compile(r"#? ?BEGIN (\S+) (.+)")
# Of each type: its kind, and whether its axis is a list of integers.
_TYPES = {
    "YODA_HISTO1D_V3": ("histogram", False),
    "YODA_BINNEDHISTO<I>_V3": ("histogram", True),
    "YODA_ESTIMATE1D_V3": ("estimate", False),
    "YODA_BINNEDESTIMATE<I>_V3": ("estimate", True),
}


def read(file: str | os.PathLike[str]) -> dict[str, hist.Hist[Any]]:
    """The one-dimensional objects of a file, plain or gzip, or of an output folder's `histograms.yoda`.

    Keys are YODA paths, such as "/validation/efficiency_pt", in the order of the file. Each `Hist` has
    weighted storage with flow bins, the path as `name`, the title as `label`, and `metadata["kind"]`:

    - "histogram": values and variances are the sums of weights and of their squares;
    - "estimate": they are a final value and its squared error, all sources added in quadrature. A bin
      without a value, or a masked one, is NaN.

    Raises ValueError, with file and line, if the file is damaged. Objects of other types are left out, with
    a warning.
    """
    path = Path(file, "histograms.yoda") if Path(file).is_dir() else Path(file)
    with path.open("rb") as stored:
        try:
            packed = stored.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=stored) if packed else stored).read(_MOST_BYTES + 1)
            if len(content) > _MOST_BYTES:
                raise ValueError(f"{path}: larger than the limit of {_MOST_BYTES >> 20} MiB")
            text = content.decode("utf-8-sig")
        except (EOFError, OSError, UnicodeDecodeError, zlib.error) as error:
            raise ValueError(f"{path}: not a YODA text file: {error}") from error
    return parse(text, str(path))


def parse(text: str, source: str = "<text>") -> dict[str, hist.Hist[Any]]:
    """As `read`, from the text itself. `source` names it in errors."""
    histograms = {}
    other_types = set()
    for block in _blocks(text, source):
        if block.type in _TYPES:
            try:
                histograms[block.path] = _histogram(block)
            except (ValueError, TypeError, IndexError, OverflowError) as error:
                raise ValueError(f"{source}:{block.line}: {block.path}: {error}") from error
        elif not block.path.startswith(("/_", "/RAW/")):  # Rivet's bookkeeping
            other_types.add(block.type)
    for path, histogram in histograms.items():
        if (titled := histograms.get(path.removeprefix("/REF"))) is not None:  # data's title is their credit
            counted = titled.metadata["kind"] == "histogram"
            histogram.axes[0].label = axis_labels(titled.label or "", counted)[1]
    if other_types:
        warnings.warn(
            f"{source}: objects of type {', '.join(sorted(other_types))} are left out", stacklevel=2
        )
    return histograms


@dataclass
class _Block:
    type: str
    path: str
    line: int
    keys: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)


def _blocks(text: str, source: str) -> Iterator[_Block]:
    block = None
    in_table = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if begin := _BEGIN.fullmatch(line):
            if block is not None:
                break
            block, in_table = _Block(begin[1], unquote(begin[2]), number), False
        elif block is not None and line.lstrip("# ").startswith("END "):
            yield block
            block = None
        elif not line or line.startswith("#"):
            continue
        elif block is None:
            raise ValueError(f"{source}:{number}: expected the BEGIN of a YODA object, not {line[:40]!r}")
        elif line == "---":
            in_table = True
        elif ":" in line:
            key, value = line.split(":", 1)
            block.keys[key] = value.strip()
        elif in_table:
            block.rows.append(line.split())
    if block is not None:
        raise ValueError(f"{source}:{block.line}: {block.path} has no END; the file is cut short")


def _histogram(block: _Block) -> hist.Hist[Any]:
    kind, discrete = _TYPES[block.type]
    if "Edges(A1)" not in block.keys:
        raise ValueError("the line Edges(A1) is missing")
    edges = _numbers(block.keys["Edges(A1)"])
    axis: hist.axis.IntCategory | hist.axis.Variable
    axis = hist.axis.IntCategory([int(edge) for edge in edges]) if discrete else hist.axis.Variable(edges)
    if len(block.rows) != axis.extent:
        raise ValueError(f"its edges call for {axis.extent} rows, not {len(block.rows)}")

    rows = [[0.0 if word == "---" else float(word) for word in row] for row in block.rows]
    table = np.array([(row[0], row[1] if kind == "histogram" else _variance(row[1:])) for row in rows])
    table[[int(index) for index in _numbers(block.keys.get("MaskedBins", ""))]] = np.nan
    if discrete:
        table = np.roll(table, -1, axis=0)  # YODA has the bin of all other integers first, and hist last

    title = _yaml_text(block.keys.get("Title", ""))
    histogram = hist.Hist(axis, storage=hist.storage.Weight(), name=block.path, label=title)
    histogram.metadata = {"kind": kind}
    histogram[...] = table
    return histogram


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.strip("[]").replace(",", " ").split()]


def _variance(errors: list[float]) -> float:
    """From a pair of shifts, down and up, for each source."""
    return sum(((abs(down) + abs(up)) / 2) ** 2 for down, up in zip(errors[::2], errors[1::2], strict=True))


def _yaml_text(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] == "'":
        return text[1:-1].replace("''", "'")
    if len(text) > 1 and text[0] == text[-1] == '"':
        try:
            return str(json.loads(text))
        except ValueError:  # YAML has more escapes than JSON
            return text[1:-1]
    return "" if text == "~" else text
