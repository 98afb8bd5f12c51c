"""Collects one species' modes so that nothing is counted twice."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from external.tables import codes
from external.tables.catalogue import ALIASES, FAMILIES, SINGLES
from external.tables.isospin import charge_states
from external.tables.listings import Listing
from external.tables.table import Modes, Products, Table, normalised

SMALLEST_FRACTION = 1e-5
# A measured final state includes what gets there through anything with a shorter c tau, in mm, than this.
RESOLVED_FLIGHT = 1e-6


def _with_leptons(names: str) -> list[str]:
    """A mode with "l" stands for one with e and one with mu."""
    if "nu_l" not in names:
        return [names]
    return [
        names.replace("nu_l", f"nu_{lepton}").replace("l+", f"{lepton}+").replace("l-", f"{lepton}-")
        for lepton in ("e", "mu")
    ]


class Sheet:
    """Recipes enter resonant modes before the final states that hold them, and products before parents."""

    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.species = table[name]
        self.pdg = Listing(ALIASES.get(self.species.code, [self.species.code])[0])
        self._modes: Modes = {}

    def add(self, names: str, fraction: float) -> None:
        """Enters a mode as it is."""
        for mode in _with_leptons(names):
            self._enter(self.table.parse(mode), fraction)

    def fill(self, names: str, fraction: float) -> None:
        """Enters what the modes so far leave of this final state's fraction."""
        for mode in _with_leptons(names):
            products = self.table.parse(mode)
            self._enter(products, fraction - self._feed(products))

    def take(self, modes: str) -> None:
        """Fills each final state of a comma-separated list up to its measured fraction."""
        for names in modes.split(","):
            shared = self.pdg.get(names) if "nu_l" in names else None
            for mode in _with_leptons(names):
                self.fill(mode, shared or self._measured(mode))

    def resonant(self, names: str, listed: str, seen_as: str) -> None:
        """Enters a mode that is listed only as a part of the final state `seen_as`."""
        seen = self.table.parse(seen_as.replace("K0S", "Kbar0"))
        chance = self._chance(self.table.parse(names), Counter(seen)) / 2 ** seen_as.count("K0S")
        self.add(names, self.pdg[listed] / chance)

    def strong(self, stems: str, fraction: float | None = None, pair: float = 0) -> None:
        """Enters the open charge states of a mode that conserves isospin; by default, as it is listed."""
        total = self.pdg[stems] if fraction is None else fraction
        states = charge_states(self.species.code, stems, pair)
        shares = {mode: share for mode, share in states.items() if not self._fault(mode)}
        if not shares:
            raise ValueError(f"{self.species.name} -> {stems} is closed")
        for products, share in normalised(shares).items():
            if codes.is_self_conjugate(self.species.code) and sorted(products) == [-311, 311]:
                self._enter_neutral_kaons(total * share)
            else:
                self._enter(products, total * share)

    def inclusive(self, wanted: str, fraction: float, names: str) -> None:
        """Enters the mode `names` until each decay gives `fraction` of the wanted particles."""
        counted = set(self.table.parse(wanted))
        present = sum(share * self.table.mean_yield(mode, counted) for mode, share in self._modes.items())
        self.add(names, fraction - present)

    def sum_of(self, chosen: Callable[[Products], bool]) -> float:
        return sum(fraction for products, fraction in self._modes.items() if chosen(products))

    def left(self) -> float:
        return 1 - sum(self._modes.values())

    def share(self, fraction: float, weights: Mapping[str, float]) -> None:
        for names, weight in weights.items():
            self.add(names, fraction * weight / sum(weights.values()))

    def finish(self, rest: Mapping[str, float] | None = None, tolerance: float = 0.02) -> None:
        """Shares what is left among the modes `rest`, scales the sum to 1, and stores the modes."""
        if rest:
            self.share(self.left(), rest)
        if abs(self.left()) > tolerance:
            raise ValueError(f"the modes of {self.species.name} add up to {1 - self.left():.4f}")
        self.species.modes = normalised(self._modes)
        self.table.raise_lowest_mass(self.species.code, self.species.modes, share=0.5)

    def _fault(self, products: Products) -> str | None:
        return self.table.fault(self.species.code, products)

    def _enter(self, products: Products, fraction: float) -> None:
        if fault := self._fault(products):
            raise ValueError(f"{self.species.name} -> {self.table.spell(products)} {fault}")
        if not any(map(codes.is_parton, products)):
            products = next((mode for mode in self._modes if sorted(mode) == sorted(products)), products)
        if fraction >= SMALLEST_FRACTION:
            self._modes[products] = self._modes.get(products, 0) + fraction

    def _enter_neutral_kaons(self, fraction: float) -> None:
        """Bose symmetry: an odd wave gives K0S K0L, and an even one two of a kind."""
        odd_spin = codes.digit(self.species.code, 0) % 4 == 3
        self.share(fraction, {"K0S K0L": 1} if odd_spin else {"K0S K0S": 1, "K0L K0L": 1})

    def _measured(self, names: str) -> float:
        """A single K0 or Kbar0 may be listed as K0S, and perhaps as K0L too."""
        words = names.split()
        kaons = [word for word in words if word in ("K0", "Kbar0")]
        if len(kaons) != 1 or self.pdg.get(names):
            return self.pdg[names]
        short, long = (" ".join(kind if w in kaons else w for w in words) for kind in ("K0S", "K0L"))
        return self.pdg[short] + (self.pdg.get(long) or self.pdg[short])

    def _feed(self, final: Products) -> float:
        return sum(share * self._chance(mode, Counter(final)) for mode, share in self._modes.items())

    def _chance(self, products: Products, final: Counter[int]) -> float:
        """That these particles, after their prompt decays, are exactly the final state."""
        if not products or len(products) > final.total():
            return float(not products and not final.total())
        first, others = products[0], products[1:]
        if final[first]:
            return self._chance(others, final - Counter([first]))
        if self.table[first].ctau > RESOLVED_FLIGHT:
            return 0
        return sum(
            share * self._chance(mode + others, final) for mode, share in self.table.modes(first).items()
        )


def sheets(table: Table, *stems: str, tolerance: float = 0.02) -> Iterator[Sheet]:
    """A sheet for each member of these multiplets, which is finished when the loop moves on."""
    for stem in stems:
        for code in FAMILIES.get(stem) or (SINGLES[stem],):
            sheet = Sheet(table, table[code].name)
            yield sheet
            sheet.finish(tolerance=tolerance)
