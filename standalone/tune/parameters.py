"""The tuned keys. The fit sees each as its logarithm's distance from the start, in prior widths."""

import math
from dataclasses import dataclass
from typing import Any

from .measurements import Vector


@dataclass(frozen=True)
class Parameter:
    key: str
    start: float
    spread: float
    low: float
    high: float

    def value(self, position: float) -> float:
        return self.start * math.exp(self.spread * position)

    def position(self, value: float) -> float:
        return math.log(value / self.start) / self.spread


def settings(parameters: list[Parameter], point: Vector, digits: int) -> dict[str, float]:
    return {p.key: float(f"{p.value(x):.{digits}g}") for p, x in zip(parameters, point, strict=True)}


def overlay(values: dict[str, Any]) -> dict[str, Any]:
    """Partonic decays use the same cluster model as the events."""
    modules: dict[str, Any] = {}
    for key, value in values.items():
        for path in {key, key.replace("hadronise.", "decays.clusters.")}:
            *parents, last = path.split(".")
            place = modules
            for parent in parents:
                place = place.setdefault(parent, {})
            place[last] = value
    return {"modules": modules}
