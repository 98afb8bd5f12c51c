"""Reads one event of events.h5: the last product of each type that a display can show."""

from bisect import bisect_left
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import numpy as np
from numpy.typing import NDArray

from bunchtrain import InputError

Columns: TypeAlias = dict[str, NDArray[Any]]

FORMAT = ("bunchtrain-events", 1)
COLUMNS = {
    "Particles": ("pdg_id", "status", "charge", "px", "py", "pz"),
    "Hits": ("x", "y", "z"),
    "Tracks": ("x", "y", "z", "phi", "cot_theta", "q_over_pt"),
    "CaloHits": ("x", "y", "z", "energy"),
}


@dataclass(frozen=True)
class Event:
    number: int
    products: dict[str, Columns]  # by type
    names: dict[str, str]  # likewise
    track_hits: list[NDArray[Any]]  # rows of the hits, for each track


def read_event(file: Path, number: int | None, module_order: list[str]) -> Event | None:
    """None if the file has no event, or nothing to show."""
    try:
        with h5py.File(file, "r") as stored:
            if (_text(stored.attrs["format"]), stored.attrs["format_version"]) != FORMAT:
                raise ValueError(f"its format is not {FORMAT[0]}, version {FORMAT[1]}")
            numbers = stored["event_numbers"]
            index = 0 if number is None else _index_of(number, numbers)
            if index is not None:
                return _event_at(stored, index, module_order) if len(numbers) > 0 else None
    except (OSError, KeyError, ValueError, IndexError) as error:
        raise InputError(f"{file}: cannot read an event from it: {error}") from error
    raise InputError(f"{file}: it does not hold event {number}")


def _text(attribute: bytes | str) -> str:
    return attribute.decode() if isinstance(attribute, bytes) else attribute


def _index_of(number: int, numbers: h5py.Dataset) -> int | None:
    index = bisect_left(numbers, number)
    return index if index < len(numbers) and numbers[index] == number else None


def _event_at(stored: h5py.File, index: int, module_order: list[str]) -> Event | None:
    places = {label: place for place, label in enumerate(module_order)}

    def rank(name: str) -> tuple[bool, int]:
        """The event's own particles go before those that reach or leave a calorimeter."""
        label, _, product = name.partition(".")
        return product == "particles", places.get(label, -1)

    names = {}
    for name in sorted(stored["products"], key=rank):
        if (kind := _text(stored["products"][name].attrs["type"])) in COLUMNS:
            names[kind] = name

    products = {}
    track_hits = []
    for kind, name in names.items():
        group = stored["products"][name]
        first, end = group["offsets"][index : index + 2]
        products[kind] = {column: group[column][first:end] for column in COLUMNS[kind]}
        if kind == "Tracks" and end > first:
            offsets = group["hits/offsets"][first : end + 1]
            track_hits = np.split(group["hits/hit"][offsets[0] : offsets[-1]], offsets[1:-1] - offsets[0])
    return Event(int(stored["event_numbers"][index]), products, names, track_hits) if products else None
