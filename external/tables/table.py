"""A particle table in memory, and its file. The format is described in docs/particles.md."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from external.tables import codes

SHIPPED = Path(__file__).resolve().parent.parent / "data" / "particles.json"
LINE_LENGTH = 110
ROUNDING = 1e-6  # GeV, of the ends of a line in the file

Products = tuple[int, ...]
Modes = dict[Products, float]


@dataclass
class Species:
    """A particle, which stands for its antiparticle too. Units are GeV and mm."""

    code: int
    name: str
    anti_name: str | None
    mass: float
    width: float = 0
    min_mass: float = 0
    max_mass: float = 0
    ctau: float = 0
    mixing_x: float = 0
    mixing_y: float = 0
    aliases: list[int] = field(default_factory=list)
    estimated: bool = False
    modes: Modes = field(default_factory=dict)
    anti_modes: Modes | None = None  # if they are not the conjugates of `modes`


def conjugated(modes: Modes) -> Modes:
    return {tuple(map(codes.conjugate, products)): fraction for products, fraction in modes.items()}


class Table:
    def __init__(self, species: Iterable[Species] = ()) -> None:
        self._species: dict[int, Species] = {}
        self._codes: dict[str, int] = {}
        for entry in species:
            self.add(entry)

    def add(self, entry: Species) -> None:
        self._species[entry.code] = entry
        self._codes[entry.name] = entry.code
        if entry.anti_name:
            self._codes[entry.anti_name] = -entry.code

    def __iter__(self) -> Iterator[Species]:
        return iter(self._species.values())

    def __contains__(self, key: int | str) -> bool:
        return key in self._codes if isinstance(key, str) else abs(key) in self._species

    def __getitem__(self, key: int | str) -> Species:
        return self._species[abs(self._codes[key] if isinstance(key, str) else key)]

    def signed_codes(self) -> list[int]:
        return list(self._codes.values())

    def parse(self, names: str) -> Products:
        return tuple(self._codes[name] for name in names.split())

    def spell(self, products: Iterable[int]) -> str:
        return " ".join(self[code].name if code > 0 else str(self[code].anti_name) for code in products)

    def modes(self, code: int) -> Modes:
        entry = self[code]
        if code > 0:
            return entry.modes
        return conjugated(entry.modes) if entry.anti_modes is None else entry.anti_modes

    def threshold(self, products: Products) -> float:
        return sum(self[code].min_mass if self[code].width else self[code].mass for code in products)

    def fault(self, parent: int, products: Products) -> str | None:
        """Why the mode cannot be in a table, if it cannot."""
        for name, number in (
            ("charge", codes.three_charge),
            ("baryon number", codes.three_baryon_number),
        ):
            if sum(map(number, products)) != number(parent):
                return f"does not conserve {name}"
        entry = self[parent]
        if len(products) == 1:
            product = self[products[0]]
            is_same_state = product.mass == entry.mass and not product.width and not entry.width
            return None if is_same_state else "has a single product of another mass"
        return "is closed" if self.threshold(products) >= (entry.max_mass or entry.mass) else None

    def raise_lowest_mass(self, code: int, modes: Modes, share: float) -> bool:
        """Makes the line start where modes that make up `share` of the decays are open. True if it moved."""
        entry = self[code]
        opened = 0.0
        for products in sorted(modes, key=self.threshold) if entry.width else []:
            opened += modes[products]
            if opened >= share:
                threshold = self.threshold(products)
                start = threshold + 0.05 * min(entry.width, entry.max_mass - threshold)
                if not entry.min_mass + ROUNDING < start < entry.max_mass:
                    return False
                entry.min_mass = start
                return True
        return False

    def mean_yield(self, products: Products, wanted: set[int]) -> float:
        """How many of the wanted codes these particles are or decay to. Partons count as stable."""
        known = dict.fromkeys(wanted, 1.0)

        def of(code: int) -> float:
            if code not in known:
                known[code] = sum(share * sum(map(of, mode)) for mode, share in self.modes(code).items())
            return known[code]

        return sum(map(of, products))


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _wrapped(items: list[str], indent: str) -> str:
    lines = [indent + items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 5 <= LINE_LENGTH:
            lines[-1] += ", " + item
        else:
            lines[-1] += ","
            lines.append(indent + item)
    return "\n".join(lines)


def _line(entry: Species) -> dict[str, Any]:
    line = {"mass": _rounded(entry.mass, 9), "width": _rounded(entry.width, 4)}
    ends = {"min_mass": round(entry.min_mass, 6), "max_mass": round(entry.max_mass, 6)}
    return line | ends if entry.width else line


def _properties(entry: Species) -> dict[str, Any]:
    optional = _line(entry) | {
        "ctau": _rounded(entry.ctau, 5),
        "mixing_x": _rounded(entry.mixing_x, 4),
        "mixing_y": _rounded(entry.mixing_y, 3),
        "aliases": entry.aliases,
        "estimated": entry.estimated,
    }
    return (
        {"code": entry.code}
        | ({"antiparticle": entry.anti_name} if entry.anti_name else {})
        | {key: value for key, value in optional.items() if value or key == "mass"}
    )


def _entry_text(table: Table, name: str, properties: dict[str, Any], modes: Modes) -> str:
    parts = [json.dumps(properties)[1:-1]] if properties else []
    if modes:
        rows = [(_rounded(fraction, 4), table.spell(products)) for products, fraction in modes.items()]
        rows.sort(key=lambda row: (-row[0], row[1]))
        parts.append('"modes": [\n' + _wrapped([json.dumps(row) for row in rows], "      ") + "]")
    return f"    {json.dumps(name)}: {{{', '.join(parts)}}}"


def to_text(table: Table, credit: str, base: Table | None = None) -> str:
    """The whole table, or with `base` an overlay that holds only what differs."""
    entries = []
    for entry in table:
        if base is None or entry.code not in base:
            entries.append(_entry_text(table, entry.name, _properties(entry), entry.modes))
        else:
            changes = _line(entry) if _line(entry) != _line(base[entry.code]) else {}
            has_new_modes = entry.modes != base[entry.code].modes
            if has_new_modes and not entry.modes:
                changes["stable"] = True
            if changes or has_new_modes:
                entries.append(_entry_text(table, entry.name, changes, entry.modes if has_new_modes else {}))
        if entry.anti_modes is not None:
            alone = {"conjugate": False} | ({} if entry.anti_modes else {"stable": True})
            entries.append(_entry_text(table, str(entry.anti_name), alone, entry.anti_modes))
    head = f'{{\n  "format": 1,\n  "credit": {json.dumps(credit)},\n'
    return head + '  "particles": {\n' + ",\n".join(entries) + "\n  }\n}\n"


def read_shipped() -> Table:
    entries = json.loads(SHIPPED.read_text(encoding="utf-8"))["particles"]
    table = Table()
    for name, entry in entries.items():
        plain = {key: value for key, value in entry.items() if key not in ("antiparticle", "modes")}
        table.add(Species(name=name, anti_name=entry.get("antiparticle"), **plain))
    for name, entry in entries.items():
        table[name].modes = {table.parse(products): share for share, products in entry.get("modes", [])}
    return table


def normalised(modes: Modes) -> Modes:
    total = math.fsum(modes.values())
    return {products: fraction / total for products, fraction in modes.items()}
