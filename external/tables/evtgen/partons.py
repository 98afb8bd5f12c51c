"""Puts the partons of a mode in the order that the tables ask for: singlet by singlet, the spectator last."""

from external.tables import codes
from external.tables.table import Products


def spectator(parent: int) -> int | None:
    """What stays of a hadron when its one c or b quark decays. Of a B_c, that is the c."""
    *light, heavy = sorted(codes.quarks(parent), key=abs) or [0]
    if abs(heavy) < 4 or not light or abs(light[-1]) == abs(heavy):
        return None
    if len(light) == 1:
        return light[0]
    lighter, heavier = map(abs, light)
    return codes.sign(parent) * (1000 * heavier + 100 * lighter + (3 if heavier == lighter else 1))


def _strings(partons: list[int]) -> list[list[int]] | None:
    """Joins each end to the next free opposite one. The gluons go on the first string."""
    strings: list[list[int]] = []
    for end in (parton for parton in partons if parton != codes.GLUON):
        free = (s for s in strings if len(s) == 1 and codes.is_triplet(s[0]) != codes.is_triplet(end))
        if string := next(free, None):
            string.append(end)
        else:
            strings.append([end])
    gluons = [codes.GLUON] * partons.count(codes.GLUON)
    if not strings:
        return [gluons] if len(gluons) > 1 else None
    if any(len(string) == 1 for string in strings):
        return None
    strings[0][1:1] = gluons
    return strings


def in_colour_order(parent: int, products: Products) -> Products | None:
    """None if the partons cannot form singlets."""
    partons = [code for code in products if codes.is_parton(code)]
    if not partons:
        return products
    strings = _strings(partons)
    if strings is None:
        return None
    last = spectator(parent)
    if holder := next((string for string in reversed(strings) if last in string), None):
        strings.remove(holder)
        strings.append(holder if holder[-1] == last else holder[::-1])
    others = [code for code in products if not codes.is_parton(code)]
    return (*others, *(parton for string in strings for parton in string))
