"""Writes Polynomials.h: python3 fit_polynomials.py | clang-format > Polynomials.h

Each polynomial interpolates its function at Chebyshev nodes, which is within a bit of the minimax fit.
"""

import math
import struct
from collections.abc import Callable
from decimal import Decimal, getcontext
from typing import NamedTuple

TERMS = 200


class Fit(NamedTuple):
    name: str
    meaning: str
    function: Callable[[Decimal], Decimal]
    low: float
    high: float
    float_terms: int
    double_terms: int


def series(coefficient: Callable[[int], Decimal]) -> Callable[[Decimal], Decimal]:
    return lambda z: sum((coefficient(n) * z**n for n in range(1, TERMS)), coefficient(0))


def atan_tail(z: Decimal) -> Decimal:
    """By Euler's series for atan(x) / x, which unlike Taylor's converges quickly at 1."""
    term = 1 / (1 + z)
    total = term
    for n in range(1, TERMS):
        term *= 2 * n * z / ((2 * n + 1) * (1 + z))
        total += term
    return (total - 1) / z


def interpolate(fit: Fit, terms: int) -> list[Decimal]:
    """Coefficients from the lowest power up, by Newton's divided differences."""
    middle, half = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    nodes = [Decimal(middle + half * math.cos(math.pi * (i + 0.5) / terms)) for i in range(terms)]
    differences = [fit.function(node) for node in nodes]
    for order in range(1, terms):
        for i in range(terms - 1, order - 1, -1):
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order])
    powers: list[Decimal] = []
    for node, difference in zip(reversed(nodes), reversed(differences), strict=True):
        powers = [a - node * b for a, b in zip([difference, *powers], [*powers, Decimal(0)], strict=True)]
    return powers


def float_literal(value: Decimal) -> str:
    (rounded,) = struct.unpack("f", struct.pack("f", float(value)))
    return f"{rounded:#.9g}F"


FITS = [
    Fit("sinTail", "sin x = x + x^3 sinTail(x^2), for |x| <= pi / 4.",
        series(lambda n: Decimal((-1) ** (n + 1)) / math.factorial(2 * n + 3)), 0, 0.62, 3, 6),
    Fit("cosTail", "cos x = 1 - x^2 / 2 + x^4 cosTail(x^2), for |x| <= pi / 4.",
        series(lambda n: Decimal((-1) ** n) / math.factorial(2 * n + 4)), 0, 0.62, 3, 6),
    Fit("atanTail", "atan x = x + x^3 atanTail(x^2), for |x| <= 1.", atan_tail, 0, 1, 9, 21),
    Fit("atanhTail", "2 atanh x = 2 x + 2 x^3 / 3 + x^5 atanhTail(x^2), for |x| <= 3 - 2 sqrt 2.",
        series(lambda n: Decimal(2) / (2 * n + 5)), 0, 0.0295, 3, 7),
    Fit("expTail", "exp x = 1 + x + x^2 expTail(x), for |x| <= ln 2 / 2.",
        series(lambda n: Decimal(1) / math.factorial(n + 2)), -0.347, 0.347, 5, 11),
]  # fmt: skip

HEAD = """#pragma once

// Written by fit_polynomials.py.

#include "Core/Compute/Lane.h"

namespace bt::detail {

/// lowest + x (next + x (...)).
template <RealLane Real, class... Higher>
BT_KERNEL Real horner([[maybe_unused]] Real x, ElementOf<Real> lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return fma(horner(x, higher...), x, Real{lowest});
  }
}
"""


def main() -> None:
    getcontext().prec = 80
    print(HEAD)
    for fit in FITS:
        floats = ", ".join(float_literal(value) for value in interpolate(fit, fit.float_terms))
        doubles = ", ".join(repr(float(value)) for value in interpolate(fit, fit.double_terms))
        print(f"/// {fit.meaning}\ntemplate <RealLane Real>\nBT_KERNEL Real {fit.name}(Real z) {{")
        print(f"if constexpr (std::is_same_v<ElementOf<Real>, float>) {{ return horner(z, {floats}); }}")
        print(f"else {{ return horner(z, {doubles}); }}\n}}\n")
    print("}  // namespace bt::detail")


if __name__ == "__main__":
    main()
