"""Lays decay files over a table, and leaves out, with a warning, the modes that a table cannot hold."""

from collections import defaultdict

from particle import Particle
from particle.converters import EvtGenName2PDGIDBiMap
from particle.exceptions import MatchingIDNotFound
from particle.particle import InvalidParticle, ParticleNotFound

from external.tables import codes
from external.tables.catalogue import make_species
from external.tables.evtgen.decay_file import DecayFile
from external.tables.evtgen.partons import in_colour_order, spectator
from external.tables.table import Modes, Products, Table, conjugated, normalised

# EvtGen's stand-ins for inclusive hadronic systems.
INCLUSIVE = {
    "Xsd": (-3, 1), "anti-Xsd": (3, -1), "Xsu": (-3, 2), "anti-Xsu": (3, -2), "Xss": (-3, 3),
    "anti-Xss": (3, -3), "Xdd": (-1, 1), "anti-Xdd": (1, -1), "Xdu+": (-1, 2), "anti-Xdu-": (1, -2),
    "Xu0": (-2, 2), "Xu+": (2, -1), "Xu-": (-2, 1),
}  # fmt: skip


class UnusableModeError(Exception):
    pass


def _ancestors(parents: dict[int, set[int]], code: int) -> set[int]:
    found, waiting = set(), [code]
    while waiting:
        if (latest := waiting.pop()) not in found:
            found.add(latest)
            waiting += parents[latest]
    return found


class Conversion:
    def __init__(self, table: Table) -> None:
        self.warnings: list[str] = []
        self._table = table
        self._base = {code: table.modes(code) for code in table.signed_codes()}
        self._renumbered = {alias: entry.code for entry in table for alias in entry.aliases}
        self._aliases: dict[str, str] = {}
        self._given: dict[int, Modes] = {}

    def apply(self, file: DecayFile) -> None:
        self.warnings += file.warnings
        self._aliases |= file.aliases
        for name, (mass, width) in file.masses.items():
            self._set_line(name, mass, width)
        sources: dict[int, str] = {}
        # A table has one set of modes for a species. Its own come first, and else those of its first alias.
        for name in sorted(file.decays, key=lambda name: name in self._aliases):
            code = self._code(name)
            if code is None:
                if name not in INCLUSIVE:
                    self.warnings.append(f"{name}: left out, as the particle is unknown")
            elif code in sources:
                self.warnings.append(f"{name}: decays like {sources[code]}; the alias's modes are left out")
            else:
                sources[code] = name
                self._set_modes(name, code, file.decays[name])

    def finish(self) -> Table:
        """Dropping a mode can raise a line or remove a species, and so spoil further modes."""
        modes = self._base | self._given
        for code, own in self._given.items():
            modes.setdefault(codes.conjugate(code), conjugated(own))
        while self._drop_faulty(modes):
            pass
        for entry in self._table:
            entry.modes = modes.get(entry.code, {})
            anti_modes = modes.get(-entry.code, {})
            if entry.anti_name and anti_modes != conjugated(entry.modes):
                entry.anti_modes = anti_modes
        return Table(entry for entry in self._table if entry.code in modes)

    def _code(self, name: str) -> int | None:
        """Adds a hadron that the table lacks if its mass is known."""
        try:
            code = int(EvtGenName2PDGIDBiMap[self._aliases.get(name, name)])
        except MatchingIDNotFound:
            return None
        code = codes.sign(code) * self._renumbered.get(abs(code), abs(code))
        if code not in self._table:
            try:
                known = Particle.from_pdgid(abs(code))
            except (InvalidParticle, ParticleNotFound):
                return None
            if not known.mass or not known.pdgid.is_hadron:
                return None
            self._table.add(make_species(abs(code), known.name, known.mass / 1e3, (known.width or 0) / 1e3))
        return code

    def _set_line(self, name: str, mass: float, width: float) -> None:
        code = None if name in self._aliases else self._code(name)
        if code is None or mass < 0 or width < 0:
            self.warnings.append(f"{name}: its Particle statement is left out")
            return
        entry = self._table[code]
        line = make_species(entry.code, entry.name, mass, width)
        entry.mass, entry.width, entry.min_mass, entry.max_mass = (
            mass,
            line.width,
            line.min_mass,
            line.max_mass,
        )

    def _product(self, parent: int, name: str) -> int | None:
        """CDecay wraps the name of the spectator in other text."""
        return spectator(parent) if "specflav" in name else self._code(name)

    def _products(self, parent: int, names: list[str]) -> Products:
        if not names:
            raise UnusableModeError("names no products")
        products: list[int] = []
        for name in names:
            if partons := INCLUSIVE.get(self._aliases.get(name, name)):
                products += partons
            elif (code := self._product(parent, name)) and code in self._table:
                products.append(code)
            else:
                raise UnusableModeError(f"has {name}, which is unknown")
        ordered = in_colour_order(parent, tuple(products))
        if not ordered:
            raise UnusableModeError("is no colour singlet")
        return ordered

    def _set_modes(self, name: str, code: int, lines: list[tuple[float, list[str]]]) -> None:
        modes: Modes = defaultdict(float)
        for fraction, names in lines:
            try:
                if fraction > 0:
                    modes[self._products(code, names)] += fraction
            except UnusableModeError as error:
                self.warnings.append(f"{name} -> {' '.join(names)} ({fraction:g}): left out, as it {error}")
        if name in self._aliases:
            self.warnings.append(f"{name}: the alias's modes hold for every {self._table.spell([code])}")
        if modes or not lines:
            self._given[code] = normalised(modes)

    def _drop_faulty(self, modes: dict[int, Modes]) -> bool:
        """Whether anything changed."""
        changed = False
        parents: dict[int, set[int]] = defaultdict(set)
        for code, own in modes.items():
            for product in set().union(*own):
                parents[product].add(code)
        for code in list(modes):
            if code not in modes:
                continue
            kept = {}
            ancestors = _ancestors(parents, code)
            for products, fraction in modes[code].items():
                if fault := self._fault(modes, code, products, ancestors):
                    mode = f"{self._table.spell([code])} -> {self._table.spell(products)}"
                    self.warnings.append(f"{mode} ({fraction:.3g}): left out, as it {fault}")
                else:
                    kept[products] = fraction
            if len(kept) < len(modes[code]):
                changed = True
                modes[code] = normalised(kept)
                if not kept and code not in self._base:
                    del modes[code]
                    modes.pop(-code, None)
                elif not kept:
                    modes[code], self._base[code] = self._base[code], {}
                    outcome = "keeps the shipped ones" if modes[code] else "is stable"
                    self.warnings.append(f"{self._table.spell([code])}: no mode is left, so it {outcome}")
            changed |= self._table.raise_lowest_mass(code, modes.get(code, {}), share=0)
        return changed

    def _fault(
        self, modes: dict[int, Modes], parent: int, products: Products, ancestors: set[int]
    ) -> str | None:
        if missing := [code for code in products if code not in modes]:
            return f"has {self._table.spell(missing[:1])}, which has no modes"
        if fault := self._table.fault(parent, products):
            return fault
        # Of the modes in a cycle, one makes something that is no lighter than its parent.
        is_uphill = any(
            code in ancestors and self._table[code].mass >= self._table[parent].mass for code in products
        )
        return "leads back to its parent" if is_uphill else None
