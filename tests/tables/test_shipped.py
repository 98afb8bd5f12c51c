"""The shipped particle table against conservation laws, isospin, and rates that were not put in."""

import csv
import os
from collections import Counter
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest

from external.tables import codes
from external.tables.isospin import charge_states, clebsch_gordan_squared
from external.tables.listings import Listing
from external.tables.sheet import Sheet
from external.tables.shipped import shipped_text
from external.tables.table import SHIPPED, Table, read_shipped


@pytest.fixture(scope="module")
def table() -> Table:
    """With the particles that reach a detector made stable."""
    shipped = read_shipped()
    for name in ("mu-", "pi+", "K+", "K0L", "n"):
        shipped[name].modes = {}
    return shipped


def yield_of(table: Table, parent: str, wanted: str) -> float:
    return table.mean_yield(table.parse(parent), set(table.parse(wanted)))


def test_the_file_is_what_the_script_makes() -> None:
    assert SHIPPED.read_text(encoding="utf-8") == shipped_text(), "run python -m external.tables"


def test_modes_conserve_charge_baryon_number_and_each_lepton_number() -> None:
    table = read_shipped()
    for entry in table:
        for products in entry.modes:
            mode = f"{entry.name} -> {table.spell(products)}"
            assert table.fault(entry.code, products) is None, mode
            balance: Counter[int] = Counter()
            for code in (-entry.code, *products):
                balance[(abs(code) + 1) // 2] += codes.lepton_number(code)
            assert not any(balance.values()), mode
        assert not entry.modes or sum(entry.modes.values()) == pytest.approx(1, abs=3e-4), entry.name


def test_prompt_decays_conserve_flavour(table: Table) -> None:
    def flavours(*particles: int) -> list[int]:
        quarks = [quark for code in particles for quark in codes.quarks(code)]
        return [quarks.count(flavour) - quarks.count(-flavour) for flavour in (3, 4, 5)]

    for entry in table:
        if entry.ctau < 1e-3 and entry.code != codes.K_ZERO:
            for products in entry.modes:
                assert flavours(*products) == flavours(entry.code), f"{entry.name} -> {table.spell(products)}"


def test_multiplets_are_complete(table: Table) -> None:
    for lighter, heavier in combinations_with_replacement(range(1, 6), 2):
        for state in (1, 3, 10003, 10001, 20003, 5):
            assert 100 * heavier + 10 * lighter + state in table
    for heaviest, (lighter, heavier) in product(range(1, 6), combinations_with_replacement(range(1, 4), 2)):
        if heaviest >= heavier:
            code = 1000 * heaviest + 100 * heavier + 10 * lighter
            assert code + 4 in table
            assert (code + 2 in table) == (heaviest != lighter)
            if heaviest > heavier > lighter:
                assert 1000 * heaviest + 100 * lighter + 10 * heavier + 2 in table


def test_every_species_with_a_measured_yield_exists(table: Table, root: Path) -> None:
    shared = Path(os.environ.get("BT_SHARED_DIR") or root.parent / "shared")
    path = shared / "reference" / "lep" / "pdg_multiplicities.csv"
    if not path.exists():
        pytest.skip(f"no {path}; set BT_SHARED_DIR")
    for row in csv.DictReader(path.read_text().splitlines()):
        assert all(int(code) in table for code in row["pdg_ids"].split()), row["species"]


@pytest.mark.parametrize(
    ("parent", "wanted"),
    [
        *product(["D0", "D+"], ["K-", "K0S", "K*bar0", "eta"]),
        *product(["D_s+"], ["K+", "K-", "K0S", "eta", "phi", "omega", "pi0"]),
        *product(["Lambda_c+"], ["Lambda", "K0S"]),
    ],
)
def test_exclusive_charm_modes_add_up_to_the_inclusive_rates(table: Table, parent: str, wanted: str) -> None:
    """The inclusive rates have errors of 5 to 15%, and the partonic modes, up to 10%, are not counted."""
    measured = Listing(table[parent].code)[f"{wanted} anything"]
    assert 0.8 * measured < yield_of(table, parent, wanted) < 1.1 * measured


def test_charged_multiplicity_of_the_tau(table: Table) -> None:
    """14.6% of the decays have three prongs and 0.1% five; 0.7% have a K0S that gives two more."""
    charged = yield_of(table, "tau-", "e- e+ mu- pi- pi+ K- K+")
    dalitz_pairs = 2 * table["pi0"].modes[table.parse("gamma e+ e-")] * yield_of(table, "tau-", "pi0")
    assert charged - dalitz_pairs == pytest.approx(1 + 2 * 0.146 + 4 * 0.001 + 2 * 0.007, abs=0.005)


@pytest.mark.parametrize("parent", ["B0", "B+", "B_s0", "Lambda_b0", "Xi_b-", "Omega_b-"])
def test_inclusive_rates_of_b_hadrons(table: Table, parent: str) -> None:
    for state in ("J/psi", "psi(2S)", "chi_c1"):
        assert yield_of(table, parent, state) == pytest.approx(Listing("S049")[f"{state} anything"], rel=0.02)
    modes = table[parent].modes
    electrons = sum(share for mode, share in modes.items() if 11 in map(abs, mode))
    assert electrons / table[parent].ctau == pytest.approx(0.103 / table["B0"].ctau, rel=0.02)
    charm = sum(
        share for mode, share in modes.items() for code in mode for q in codes.quarks(code) if abs(q) == 4
    )
    assert charm == pytest.approx(1.2, abs=0.06)


def test_clebsch_gordan_coefficients_are_complete() -> None:
    for j1, j2 in product(range(4), repeat=2):
        for m1, m2 in product(range(-j1, j1 + 1, 2), range(-j2, j2 + 1, 2)):
            assert sum(clebsch_gordan_squared(j1, m1, j2, m2, j, m1 + m2) for j in range(7)) == pytest.approx(
                1
            )


@pytest.mark.parametrize(
    ("parent", "stems", "expected"),
    [
        ("K*+", "K pi", {"K0 pi+": 2 / 3, "K+ pi0": 1 / 3}),
        ("Delta+", "N pi", {"p pi0": 2 / 3, "n pi+": 1 / 3}),
        ("a_1(1260)0", "rho pi", {"rho+ pi-": 1 / 2, "rho- pi+": 1 / 2}),
        ("Lambda(1520)", "N Kbar", {"p K-": 1 / 2, "n Kbar0": 1 / 2}),
        ("eta'", "eta pi pi", {"eta pi+ pi-": 1 / 3, "eta pi- pi+": 1 / 3, "eta pi0 pi0": 1 / 3}),
    ],
)
def test_isospin_shares(table: Table, parent: str, stems: str, expected: dict[str, float]) -> None:
    shares = charge_states(table[parent].code, stems)
    assert {table.spell(mode): share for mode, share in shares.items()} == pytest.approx(expected)


def test_a_final_state_gets_only_what_its_resonances_leave() -> None:
    table = read_shipped()
    sheet = Sheet(table, "D+")
    sheet.add("K*bar0 pi+", 0.3)
    sheet.fill("K- pi+ pi+", 0.5)
    sheet.finish({"Kbar0 pi+": 1})
    assert table["D+"].modes[table.parse("K- pi+ pi+")] == pytest.approx(0.5 - 0.3 * 2 / 3, abs=1e-3)
