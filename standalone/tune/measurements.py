"""The measured bins, and a job's prediction for them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def read_json(file: Path) -> Any:
    """JSON with whole-line comments."""
    return json.loads(re.sub(r"^\s*//.*$", "", file.read_text(), flags=re.MULTILINE))


@dataclass(frozen=True)
class Bin:
    observable: str
    path: str
    centre: float
    value: float
    error: float


def read_bins(file: Path) -> list[Bin]:
    return [
        Bin(entry["observable"], entry["path"], (low + high) / 2, value, error)
        for entry in read_json(file)["measurements"]
        for low, high, value, error in entry["bins"]
    ]


def predict(yoda: Path, bins: list[Bin]) -> tuple[Vector, Vector]:
    """Values and statistical errors, from the estimates that LepAnalysis writes."""
    blocks = {}
    for kind, path, body in re.findall(r"BEGIN (\S+) (\S+)\n(.*?)\nEND ", yoda.read_text(), re.DOTALL):
        edges = json.loads(body.split("Edges(A1):")[1].splitlines()[0])
        rows = [line.split() for line in body.split("# value")[1].splitlines()[1:]]
        blocks[path] = ("<I>" in kind, edges, rows)

    def lookup(wanted: Bin) -> tuple[float, float]:
        discrete, edges, rows = blocks[wanted.path]
        row = edges.index(round(wanted.centre)) + 1 if discrete else np.searchsorted(edges, wanted.centre)
        return float(rows[row][0]), abs(float(rows[row][1]))

    values, errors = np.array([lookup(wanted) for wanted in bins]).T
    return values, errors
