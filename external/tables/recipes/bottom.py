"""Hadrons with one bottom quark."""

from external.tables.listings import Listing
from external.tables.recipes.weak import finish_bottom
from external.tables.sheet import Sheet, sheets
from external.tables.table import Table


def _p_wave_semileptonic(s: Sheet, charge: str) -> None:
    """From the listing of the B+, less the decays of the D**; the B0 has the same partial widths."""
    plus = Sheet(s.table, "B+")
    for stem, listed, seen_as in (
        ("D_0*", "D_0*(2420)bar0 l+ nu_l , D_0*bar0 --> D- pi+", "D- pi+"),
        ("D_1(2420)", "D_1(2420)bar0 l+ nu_l , D_1bar0 --> D*- pi+", "D*- pi+"),
        ("D_1(2430)", "D_1'(2430)bar0 l+ nu_l , D_1'bar0 --> D*- pi+", "D*- pi+"),
        ("D_2*", "D_2*(2460)bar0 l+ nu_l , D_2*bar0 --> D- pi+", "D- pi+"),
    ):
        (state,) = s.table.parse(f"{stem}bar0")
        fraction = plus.pdg[listed] / s.table.modes(state)[s.table.parse(seen_as)]
        s.add(f"{stem}{charge} l+ nu_l", fraction * s.species.ctau / plus.species.ctau)


def _baryon_pairs(s: Sheet, spectator: str) -> None:
    """Clusters from a B meson are mostly too light for the measured rate of charmed baryons."""
    s.inclusive(
        "Lambda_cbar-",
        Listing("S049")["Lambda_c+ /Lambdabar_c- anything"],
        f"Lambda_cbar- u dbar ud_0 {spectator}",
    )
    # For the hyperons that the Lambda_c leaves unexplained.
    s.share(0.008, {f"Xi_cbar- u dbar su_0 {spectator}": 1, f"Xi_cbar0 u dbar sd_0 {spectator}": 1})


def _b_zero(table: Table) -> None:
    s = Sheet(table, "B0")
    s.take("D- l+ nu_l, D*- l+ nu_l, D- tau+ nu_tau, D*- tau+ nu_tau")
    _p_wave_semileptonic(s, "-")

    s.take("D- pi+, D- rho+, D- a_1(1260)+, D- K+")
    s.take("D*- pi+, D*- rho+, D*- a_1(1260)+, D*- K+, Dbar0 pi0, Dbar0 rho0")
    s.take("D- omega pi+, D*- omega pi+, D- pi+ pi+ pi-, D*- pi+ pi0, D*- pi+ pi+ pi-, D*- pi+ pi+ pi- pi0")
    s.take("D*- pi+ pi+ pi+ pi- pi-, D- K+ K*bar0, D*- K+ K*bar0, D*- p nbar")
    s.take("D- D_s+, D*- D_s+, D- D_s*+, D*- D_s*+, D- D_s1(2460)+, D*- D_s1(2460)+, D- D+, D*- D*+")
    s.take("D- D0 K+, D- D*0 K+, D*- D0 K+, D*- D*0 K+, D- D+ K0, D*- D*+ K0, D*bar0 D*0 K0")
    s.share(s.pdg["D*- D+ K0 + D- D*+ K0"], {"D*- D+ K0": 1, "D- D*+ K0": 1})
    s.take("J/psi K0, J/psi K*0, J/psi K_1(1270)0, psi(2S) K0, psi(2S) K*0, chi_c1 K0, chi_c1 K*0, eta_c K0")
    s.take("eta_c K*0, K+ pi-, K*0 gamma, eta' K0")
    _baryon_pairs(s, "d")
    # Chosen for the inclusive rates of D0, D+ and D*+. The modes above hold most of the last.
    charmed = {"D-": 0.15, "D_0*-": 0.35, "D_2*-": 0.2, "Dbar0 rho-": 0.3}
    finish_bottom(s, "d", s.pdg["l+ nu_l X"], with_quarks=charmed)


def _b_plus(table: Table) -> None:
    s = Sheet(table, "B+")
    s.take("Dbar0 l+ nu_l, D*bar0 l+ nu_l, Dbar0 tau+ nu_tau, D*bar0 tau+ nu_tau, tau+ nu_tau")
    _p_wave_semileptonic(s, "bar0")

    s.take("Dbar0 pi+, Dbar0 rho+, Dbar0 a_1(1260)+, Dbar0 K+")
    s.take("D*bar0 pi+, D*bar0 rho+, D*bar0 a_1(1260)+, D*bar0 K+")
    s.take("Dbar0 omega pi+, D*bar0 omega pi+, Dbar0 pi+ pi+ pi-, D*bar0 pi+ pi+ pi-")
    s.take("D*bar0 pi+ pi+ pi- pi0, D*bar0 pi+ pi+ pi+ pi- pi-, D*- pi+ pi+ pi0, D*- pi+ pi+ pi+ pi-")
    s.take("D*- pi+ pi+, D- pi+ pi+, Dbar0 K+ K*bar0, D*bar0 K+ K*bar0")
    s.take("Dbar0 D_s+, D*bar0 D_s+, Dbar0 D_s*+, D*bar0 D_s*+, Dbar0 D_s1(2460)+, D*bar0 D_s1(2460)+")
    s.take("D*bar0 D*+ K0, D*bar0 D*0 K+, D*- D*+ K+, Dbar0 D*+ K0, Dbar0 D*0 K+, D*bar0 D+ K0, D*bar0 D0 K+")
    s.take("Dbar0 D+ K0, Dbar0 D0 K+")
    s.take("J/psi K+, J/psi K*+, J/psi K_1(1270)+, psi(2S) K+, psi(2S) K*+, chi_c1 K+, chi_c1 K*+, eta_c K+")
    s.take("eta_c K*+, J/psi pi+, K0 pi+, K*+ gamma, eta' K+")
    _baryon_pairs(s, "u")
    charmed = {
        "Dbar0": 0.2,
        "D*bar0": 0.3,
        "D_0*bar0": 0.15,
        "D_2*bar0": 0.05,
        "Dbar0 rho0": 0.15,
        "Dbar0 omega": 0.15,
    }
    finish_bottom(s, "u", s.pdg["l+ nu_l X"], with_quarks=charmed)


def _with_width_of_b_zero(s: Sheet) -> float:
    """The semileptonic fraction of a b hadron, whose partial width hardly depends on the spectator."""
    return Listing(511)["l+ nu_l X"] * s.species.ctau / s.table["B0"].ctau


def _b_strange(table: Table) -> None:
    s = Sheet(table, "B_s0")
    for meson, twin in (("D_s-", "D-"), ("D_s*-", "D*-")):
        s.add(f"{meson} l+ nu_l", s.pdg[f"{meson} mu+ nu_mu"])
        s.add(f"{meson} tau+ nu_tau", Listing(511)[f"{twin} tau+ nu_tau"])
    s.take("D_s- pi+, D_s- rho+, D_s- pi+ pi+ pi-, D_s*- pi+, D_s*- rho+, D_s+ D_s-, D_s*+ D_s*-")
    s.share(s.pdg["D_s*+ D_s- + D_s*- D_s+"], {"D_s*+ D_s-": 1, "D_s*- D_s+": 1})
    s.take("J/psi phi, J/psi eta, J/psi eta', psi(2S) phi, chi_c1 phi, K+ K-, phi phi, phi gamma")
    _baryon_pairs(s, "s")
    p_waves = {"D_s1(2536)-": 0.35, "D_s2*-": 0.25, "D_s1(2460)-": 0.2, "D_s0*-": 0.2}
    finish_bottom(s, "s", _with_width_of_b_zero(s), with_leptons=p_waves)


def _b_charm(table: Table) -> None:
    """No absolute fraction is measured. In theory the c decays in 70%, the b in 23%, and both in the rest."""
    s = Sheet(table, "B_c+")
    for names, fraction in {
        "B_s0 l+ nu_l": 0.03, "B_s*0 l+ nu_l": 0.045, "B0 l+ nu_l": 0.003, "B*0 l+ nu_l": 0.005,
        "B_s0 pi+": 0.12, "B_s*0 pi+": 0.08, "B_s0 rho+": 0.07, "B_s*0 rho+": 0.18, "B_s0 K+": 0.01,
        "B+ Kbar0": 0.03, "B*+ Kbar0": 0.02, "B0 pi+": 0.01, "B0 rho+": 0.015,
        "J/psi l+ nu_l": 0.015, "eta_c l+ nu_l": 0.006, "J/psi tau+ nu_tau": 0.004, "J/psi pi+": 0.001,
        "J/psi rho+": 0.003, "J/psi D_s+": 0.002, "J/psi D_s*+": 0.005, "tau+ nu_tau": 0.02,
    }.items():  # fmt: skip
        s.add(names, fraction)
    s.share(0.045, {"D*0 K*+": 1, "D*+ K*0": 1, "D_s*+ phi": 1})  # for the annihilation to c sbar
    s.finish({"u dbar cbar c": 0.7, "c sbar cbar c": 0.3})


def _with_pions(baryon: str) -> dict[str, float]:
    return {f"{baryon} pi+ pi-": 2, f"{baryon} pi0 pi0": 1}


def _weak_baryons(table: Table) -> None:
    s = Sheet(table, "Lambda_b0")
    s.take("Lambda_c+ l- nu_lbar, Lambda_c(2595)+ l- nu_lbar, Lambda_c(2625)+ l- nu_lbar")
    s.take("Lambda_c+ tau- nu_taubar, Lambda_c+ pi-, Lambda_c+ K-, Lambda_c+ pi+ pi- pi-, Lambda_c+ D_s-")
    s.take("Lambda_c+ D_s*-, Lambda_c+ Dbar0 K-, Lambda_c+ D*bar0 K-, J/psi p K-")
    finish_bottom(s, "ud_0", _with_width_of_b_zero(s), with_leptons=_with_pions("Lambda_c+"))

    lambda_b = s.pdg
    for name, heir, spectator in (
        ("Xi_b0", "Xi_c+", "su_0"),
        ("Xi_b-", "Xi_c0", "sd_0"),
        ("Omega_b-", "Omega_c0", "ss_1"),
    ):
        s = Sheet(table, name)
        for partners in ("l- nu_lbar", "tau- nu_taubar", "pi-", "D_s-", "D_s*-"):
            s.add(f"{heir} {partners}", lambda_b[f"Lambda_c+ {partners}"])
        finish_bottom(s, spectator, _with_width_of_b_zero(s), with_leptons=_with_pions(heir))


def _excited(table: Table) -> None:
    """Each has the modes that its spin, parity and mass allow."""
    for stem, modes in {
        "B*": {"B gamma": 1.0}, "B_0*": {"B pi": 1.0}, "B_1(5721)": {"B* pi": 1.0},
        "B_1'": {"B* pi": 1.0}, "B_2*": {"B pi": 0.5, "B* pi": 0.5},
        "B_s*": {"B_s gamma": 1.0}, "B_s1(5830)": {"B* Kbar": 1.0},
        "B_s2*": {"B Kbar": 0.92, "B* Kbar": 0.08},
        "B_c*": {"B_c gamma": 1.0}, "B_c0*": {"B_c* gamma": 1.0}, "B_c2*": {"B_c* gamma": 1.0},
        "B_c1": {"B_c* gamma": 0.85, "B_c gamma": 0.15}, "B_c1'": {"B_c* gamma": 0.15, "B_c gamma": 0.85},
        "Sigma_b": {"Lambda_b pi": 1.0}, "Sigma_b*": {"Lambda_b pi": 1.0}, "Xi_b*": {"Xi_b pi": 1.0},
        "Omega_b*": {"Omega_b gamma": 1.0},
    }.items():  # fmt: skip
        for s in sheets(table, stem):
            for stems, fraction in modes.items():
                s.strong(stems, fraction)
    # Below the kaon thresholds, as for the D_s0* and D_s1(2460).
    Sheet(table, "B_s0*0").finish({"B_s0 pi0": 0.8, "B_s*0 gamma": 0.2})
    Sheet(table, "B_s1'0").finish({"B_s*0 pi0": 0.6, "B_s0 gamma": 0.25, "B_s*0 gamma": 0.15})
    for s in sheets(table, "Xi_b'"):
        s.strong("Xi_b gamma" if s.species.estimated else "Xi_b pi", 1)


def add_modes(table: Table) -> None:
    _b_zero(table)
    _b_plus(table)
    _b_strange(table)
    _weak_baryons(table)
    _b_charm(table)
    _excited(table)
