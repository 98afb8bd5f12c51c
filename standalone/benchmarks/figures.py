"""A measured figure, its bar, and how both are printed."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def missed(self) -> bool:
        return not self.at_least <= self.value <= self.at_most

    def without_bar(self) -> "Figure":
        return Figure(self.name, self.value, self.unit)

    def __str__(self) -> str:
        digits = 0 if isinstance(self.value, int) else 3 if self.value < 1 else 2
        line = f"  {self.name:<48}{self.value:>9.{digits}f} {self.unit:<8}"
        verdict = "MISSED" if self.missed else "met"
        if math.isfinite(self.at_most) and self.at_least == -self.at_most:
            return f"{line} within   {self.at_most:<6g} {verdict}"
        if math.isfinite(self.at_least):
            return f"{line} at least {self.at_least:<6g} {verdict}"
        if math.isfinite(self.at_most):
            return f"{line} at most  {self.at_most:<6g} {verdict}"
        return line.rstrip()
