"""What a code of the PDG's Monte Carlo numbering scheme says by itself."""

GLUON, K_LONG, K_SHORT, K_ZERO = 21, 130, 310, 311


def digit(code: int, place: int) -> int:
    """Digit 0 is 2J + 1, and digits 1 to 3 are the quarks."""
    return int(abs(code) // 10**place % 10)


def is_quark(code: int) -> bool:
    return 1 <= abs(code) <= 6


def is_diquark(code: int) -> bool:
    return 1100 < abs(code) < 6000 and digit(code, 1) == 0


def is_parton(code: int) -> bool:
    return is_quark(code) or is_diquark(code) or code == GLUON


def is_triplet(code: int) -> bool:
    return is_quark(code) if code > 0 else is_diquark(code)


def is_meson(code: int) -> bool:
    return digit(code, 3) == 0 and digit(code, 2) != 0 and digit(code, 1) != 0


def is_baryon(code: int) -> bool:
    return all(digit(code, place) for place in (1, 2, 3))


def is_self_conjugate(code: int) -> bool:
    return code in (GLUON, 22, 23, 25, K_LONG, K_SHORT) or (
        is_meson(code) and digit(code, 1) == digit(code, 2)
    )


def conjugate(code: int) -> int:
    return code if is_self_conjugate(code) else -code


def quarks(code: int) -> list[int]:
    """The valence quarks; none for K0S and K0L, which have no definite flavour."""
    if is_quark(code):
        content = [abs(code)]
    elif is_meson(code) and code not in (K_LONG, K_SHORT):
        heavier, lighter = digit(code, 2), digit(code, 1)
        content = [heavier, -lighter] if heavier % 2 == 0 else [-heavier, lighter]
    elif is_baryon(code) or is_diquark(code):
        content = [digit(code, place) for place in (3, 2, 1) if digit(code, place)]
    else:
        content = []
    return content if code > 0 else [-quark for quark in content]


def sign(code: int) -> int:
    return 1 if code > 0 else -1


def three_charge(code: int) -> int:
    if abs(code) in (11, 13, 15):
        return -3 * sign(code)
    if abs(code) == 24:
        return 3 * sign(code)
    return sum(sign(quark) * (2 if quark % 2 == 0 else -1) for quark in quarks(code))


def three_baryon_number(code: int) -> int:
    return sum(sign(quark) for quark in quarks(code))


def lepton_number(code: int) -> int:
    return sign(code) if 11 <= abs(code) <= 16 else 0
