"""Shares a mode such as "K* pi" among its charge states. Isospins are doubled, so that they are whole."""

from collections import defaultdict
from math import factorial, prod

from external.tables import codes
from external.tables.catalogue import FAMILIES, SINGLES
from external.tables.table import Modes, Products


def multiplet(stem: str) -> list[int]:
    """The members in the order of their charge. "N" is the nucleon, and "Kbar" is K- and Kbar0."""
    if stem.endswith("bar"):
        return [codes.conjugate(code) for code in reversed(multiplet(stem.removesuffix("bar")))]
    members = list((2112, 2212) if stem == "N" else FAMILIES.get(stem) or (SINGLES[stem],))
    if len(members) > 1 and codes.is_self_conjugate(members[0]):
        members.append(-members[1])
    return sorted(members, key=codes.three_charge)


def _states(stem: str) -> list[tuple[int, int, int]]:
    members = multiplet(stem)
    total = len(members) - 1
    return [(code, total, 2 * index - total) for index, code in enumerate(members)]


def clebsch_gordan_squared(j1: int, m1: int, j2: int, m2: int, j: int, m: int) -> float:
    """By Racah's formula."""
    if m1 + m2 != m or abs(m) > j or not abs(j1 - j2) <= j <= j1 + j2 or (j1 + j2 + j) % 2:
        return 0

    def factorials(*doubled: int) -> int:
        return prod(factorial(value // 2) for value in doubled)

    series = 0.0
    for k in range(0, j1 + j2 - j + 1, 2):
        terms = (k, j1 + j2 - j - k, j1 - m1 - k, j2 + m2 - k, j - j2 + m1 + k, j - j1 - m2 + k)
        if min(terms) >= 0:
            series += (-1) ** (k // 2) / factorials(*terms)
    triangle = factorials(j1 + j2 - j, j1 - j2 + j, j2 - j1 + j) / factorials(j1 + j2 + j + 2)
    return (j + 1) * triangle * factorials(j1 + m1, j1 - m1, j2 + m2, j2 - m2, j + m, j - m) * series**2


def charge_states(parent: int, stems: str, pair: float = 0) -> Modes:
    """The shares of a strong decay to two or three multiplets. The last two of three have isospin `pair`."""
    family = next((stem for stem, members in FAMILIES.items() if parent in members), None)
    j, m = next(state[1:] for state in _states(family) if state[0] == parent) if family else (0, 0)
    first, *others = map(_states, stems.split())
    partners: list[tuple[Products, int, int, float]]  # with their isospin, its component, and their weight
    if len(others) == 1:
        partners = [((code,), j2, m2, 1.0) for code, j2, m2 in others[0]]
    else:
        j23 = round(2 * pair)
        partners = [
            ((second, third), j23, m2 + m3, clebsch_gordan_squared(j2, m2, j3, m3, j23, m2 + m3))
            for second, j2, m2 in others[0]
            for third, j3, m3 in others[1]
        ]
    shares: Modes = defaultdict(float)
    for code, j1, m1 in first:
        for products, j2, m2, weight in partners:
            if weight > 1e-12 and (share := weight * clebsch_gordan_squared(j1, m1, j2, m2, j, m)) > 1e-12:
                shares[(code, *products)] += share
    if abs(sum(shares.values()) - 1) > 1e-9:
        raise ValueError(f"isospin forbids {parent} -> {stems}")
    return shares
