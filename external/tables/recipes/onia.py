"""Charmonia and bottomonia. What transitions and the listed modes leave over annihilates to partons."""

from external.tables.listings import Listing
from external.tables.sheet import Sheet
from external.tables.table import Table

TWO_GLUONS = {"g g": 1.0}
THREE_GLUONS = {"g g g": 1.0}
# A state of spin 1 cannot give two real gluons.
LIGHT_QUARKS = {"u ubar": 1.0, "d dbar": 1.0, "s sbar": 1.0}


def _finish_vector(s: Sheet, gluons: Listing, by_photon: float, flavours: str) -> None:
    """The virtual photon gives quarks by the squares of their charges."""
    squares = {f"{quark} {quark}bar": 4 if quark in "uc" else 1 for quark in flavours}
    quarks = {names: by_photon * square / sum(squares.values()) for names, square in squares.items()}
    s.finish(quarks | {"g g g": gluons["g g g"], "gamma g g": gluons["gamma g g"]})


def add_charmonium_modes(table: Table) -> None:
    s = Sheet(table, "eta_c")
    s.take("p pbar, phi phi, gamma gamma, eta pi+ pi-, K+ K- pi+ pi-, pi+ pi+ pi- pi-, pi+ pi- pi0 pi0")
    s.strong("pi K Kbar", pair=1)
    s.take("K+ K- pi+ pi- pi0, eta pi+ pi+ pi- pi-, pi+ pi+ pi- pi- pi0 pi0, pi+ pi+ pi+ pi- pi- pi-")
    s.finish(TWO_GLUONS)

    s = Sheet(table, "J/psi")
    s.take("e+ e-, mu+ mu-, gamma eta_c, gamma eta', gamma eta, p pbar, n nbar, Lambda Lambdabar")
    s.strong("rho pi")
    s.strong("a_2(1320) rho")
    s.take("omega pi+ pi-, omega pi+ pi+ pi- pi-, omega pi+ pi- pi0 pi0, eta pi+ pi- pi0, p pbar pi+ pi-")
    s.take("pi+ pi- pi0, pi+ pi+ pi- pi- pi0, pi+ pi- pi0 pi0 pi0, pi+ pi+ pi+ pi- pi- pi- pi0")
    s.take("pi+ pi+ pi- pi- pi0 pi0 pi0, K+ K- pi+ pi-, K+ K- pi+ pi- pi0")
    _finish_vector(s, s.pdg, s.pdg["virtual gamma --> hadrons"], "uds")

    for name, rest in (("chi_c0", TWO_GLUONS), ("chi_c1", LIGHT_QUARKS), ("chi_c2", TWO_GLUONS)):
        s = Sheet(table, name)
        s.take("gamma J/psi, pi+ pi+ pi- pi-, pi+ pi- pi0 pi0")
        s.take("K+ K- pi+ pi-, pi+ pi+ pi+ pi- pi- pi-, p pbar")
        s.finish(rest)

    s = Sheet(table, "h_c")
    s.take("gamma eta_c")
    s.finish(THREE_GLUONS)

    Sheet(table, "eta_c(2S)").finish(TWO_GLUONS)

    s = Sheet(table, "psi(2S)")
    s.take("e+ e-, mu+ mu-, tau+ tau-, J/psi pi+ pi-, J/psi pi0 pi0, J/psi eta, J/psi pi0")
    s.take("gamma chi_c0, gamma chi_c1, gamma chi_c2, gamma eta_c")
    _finish_vector(s, s.pdg, s.pdg["virtual gamma --> hadrons"], "uds")

    s = Sheet(table, "psi(3770)")
    s.take("D0 Dbar0, D+ D-, J/psi pi+ pi-, J/psi pi0 pi0, gamma chi_c0, gamma chi_c1")
    s.finish(THREE_GLUONS)


def _upsilon(table: Table, name: str, transitions: str) -> None:
    s = Sheet(table, name)
    s.take("e+ e-, mu+ mu-, tau+ tau-" + transitions)
    hadrons_per_muon_pair = 3.56  # R below the bottom threshold
    _finish_vector(s, s.pdg, hadrons_per_muon_pair * s.pdg["mu+ mu-"], "udsc")


def _chi_b(table: Table, level: str, transitions: str) -> None:
    for spin, rest in enumerate((TWO_GLUONS, LIGHT_QUARKS | {"c cbar": 1.0}, TWO_GLUONS)):
        s = Sheet(table, f"chi_b{spin}({level})")
        s.take(transitions)
        s.finish(rest)


def add_bottomonium_modes(table: Table) -> None:
    for name in ("eta_b", "eta_b(2S)"):
        Sheet(table, name).finish(TWO_GLUONS)
    for name, transitions in (("h_b(1P)", "gamma eta_b"), ("h_b(2P)", "gamma eta_b, gamma eta_b(2S)")):
        s = Sheet(table, name)
        s.take(transitions)
        s.finish(THREE_GLUONS)

    def down_to(level: int) -> str:
        pions = f", Upsilon({level}S) pi+ pi-, Upsilon({level}S) pi0 pi0"
        return pions + "".join(f", gamma chi_b{spin}({level}P)" for spin in range(3))

    _upsilon(table, "Upsilon(1S)", "")
    _chi_b(table, "1P", "gamma Upsilon(1S)")
    _upsilon(table, "Upsilon(2S)", down_to(1))
    _chi_b(table, "2P", "gamma Upsilon(1S), gamma Upsilon(2S)")
    _upsilon(table, "Upsilon(3S)", down_to(1) + down_to(2))

    s = Sheet(table, "Upsilon(4S)")
    s.take("B+ B-, B0 Bbar0")
    s.finish()
