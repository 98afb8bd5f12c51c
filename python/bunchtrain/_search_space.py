"""The keys that a tuning searches, and the values that each may take."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bunchtrain._errors import InputError

if TYPE_CHECKING:
    from optuna import Trial

_DIGITS = 4  # of a real value, relative to its range: the overlay stays readable


@dataclass(frozen=True)
class Interval:
    """Whole numbers if both ends are."""

    low: float
    high: float
    log: bool

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def samples(self) -> Sequence[Any]:
        """All values, or the ends if there is no counting them."""
        return range(int(self.low), int(self.high) + 1) if self.whole else (self.low, self.high)

    def size(self) -> float:
        return self.high - self.low + 1 if self.whole else math.inf

    def parameter_of(self, value: Any) -> Any:
        """What Optuna calls this value; None if it lies outside."""
        inside = isinstance(value, int | float) and self.low <= value <= self.high
        return None if not inside or (self.whole and value != int(value)) else value

    def suggest(self, trial: "Trial", key: str) -> Any:
        if self.whole:
            return trial.suggest_int(key, int(self.low), int(self.high), log=self.log)
        value = trial.suggest_float(key, self.low, self.high, log=self.log)
        scale = min(value, self.high - self.low) if self.log else self.high - self.low
        return min(max(round(value, _DIGITS - 1 - math.floor(math.log10(scale))), self.low), self.high)


@dataclass(frozen=True)
class Choice:
    values: list[Any]

    def samples(self) -> Sequence[Any]:
        return self.values

    def size(self) -> float:
        return len(self.values)

    def parameter_of(self, value: Any) -> Any:
        return self.values.index(value) if value in self.values else None

    def suggest(self, trial: "Trial", key: str) -> Any:
        """By index, since Optuna takes neither lists nor objects as values."""
        return self.values[trial.suggest_categorical(key, range(len(self.values)))]


def axis_of(key: str, given: Any) -> Interval | Choice:
    if isinstance(given, list) and given:
        return Choice(given)
    if not isinstance(given, tuple) or len(given) < 2 or given[2:] not in ((), ("log",)):
        raise InputError(
            f"{key}: expected (low, high), (low, high, 'log') or a list of values, not {given!r}"
        )
    low, high = given[:2]
    if not all(isinstance(end, int | float) and abs(end) < 1e300 for end in (low, high)) or low >= high:
        raise InputError(
            f"{key}: a range needs two finite numbers, the lower first, not {low!r} and {high!r}"
        )
    if given[2:] and low <= 0:
        raise InputError(f"{key}: a logarithmic range must start above 0")
    return Interval(low, high, log=bool(given[2:]))


def value_at(config: Any, key: str) -> Any:
    """None if the job does not state it."""
    for part in key.split("."):
        if isinstance(config, list) and part.isdecimal() and int(part) < len(config):
            config = config[int(part)]
        else:
            config = config.get(part) if isinstance(config, dict) else None
    return config


def overlay_of(values: Mapping[str, Any]) -> dict[str, Any]:
    """Nests dotted keys."""
    overlay: dict[str, Any] = {}
    for key, value in values.items():
        *parents, last = key.split(".")
        place = overlay
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = value
    return overlay
