"""Mesons of u, d and s. Modes with a soft photon are part of those without it."""

from external.tables.sheet import Sheet, sheets
from external.tables.table import Table


def _pseudoscalars(table: Table) -> None:
    for name, modes in {
        "pi0": "gamma gamma, gamma e+ e-",
        "pi+": "mu+ nu_mu, e+ nu_e",
        "K+": "l+ nu_l, pi0 l+ nu_l, pi+ pi0, pi+ pi0 pi0, pi+ pi+ pi-",
        "K0S": "pi+ pi-, pi0 pi0",
        "eta": "gamma gamma, pi0 pi0 pi0, pi+ pi- pi0, pi+ pi- gamma, gamma e+ e-, gamma mu+ mu-",
    }.items():
        s = Sheet(table, name)
        s.take(modes)
        s.finish()

    s = Sheet(table, "K0L")
    s.take("pi0 pi0 pi0, pi+ pi- pi0, pi+ pi-, pi0 pi0, gamma gamma")
    for lepton in ("e", "mu"):
        both_signs = {f"pi- {lepton}+ nu_{lepton}": 1, f"pi+ {lepton}- nu_{lepton}bar": 1}
        s.share(s.pdg[f"pi+- {lepton}-+ nu_{lepton}"], both_signs)
    s.finish()

    Sheet(table, "K0").finish({"K0S": 1, "K0L": 1})


def _vectors_and_eta_prime(table: Table) -> None:
    s = Sheet(table, "rho0")
    s.take("pi0 gamma, eta gamma, e+ e-, mu+ mu-")
    s.finish({"pi+ pi-": 1})
    s = Sheet(table, "rho+")
    s.add("pi+ gamma", s.pdg["pi+- gamma"])
    s.finish({"pi+ pi0": 1})

    for s in sheets(table, "omega"):
        s.take("pi+ pi- pi0, pi0 gamma, pi+ pi-, eta gamma, pi0 e+ e-, pi0 mu+ mu-, e+ e-, mu+ mu-")
    for s in sheets(table, "K*"):
        kaon, listed = ("K0", "K0 gamma") if s.species.name == "K*0" else ("K+", "K+- gamma")
        s.add(f"{kaon} gamma", s.pdg[listed])
        s.strong("K pi", s.left())
    for s in sheets(table, "eta'"):
        s.add("rho0 gamma", s.pdg["rho0 gamma (including non-resonant pi+ pi- gamma)"])
        s.take("pi+ pi- eta, pi0 pi0 eta, omega gamma, gamma gamma, pi0 pi0 pi0, pi+ pi- pi0")
        s.take("gamma e+ e-, gamma mu+ mu-")
    for s in sheets(table, "phi"):
        s.take("K+ K-, K0S K0L, eta gamma, pi0 gamma, eta e+ e-, e+ e-, mu+ mu-")
        s.strong("rho pi", s.pdg["rho pi + pi+ pi- pi0"])


def _scalars(table: Table) -> None:
    for s in sheets(table, "f_0(500)"):
        s.strong("pi pi", 1)
    # K Kbar is open only on the upper half of these two lines, so it comes out at about half of its entry.
    for s in sheets(table, "f_0(980)"):
        s.strong("pi pi", 0.7)
        s.strong("K Kbar", 0.3)
    for s in sheets(table, "a_0(980)"):
        s.strong("eta pi", 0.7)
        s.strong("K Kbar", 0.3)
    for s in sheets(table, "f_0(1370)"):
        for stems, fraction in {"pi pi": 0.26, "K Kbar": 0.1, "eta eta": 0.02, "rho rho": 0.3}.items():
            s.strong(stems, fraction)
        s.strong("f_0(500) f_0(500)", s.left())
    for s in sheets(table, "f_0(1710)"):
        for stems, fraction in {"K Kbar": 0.5, "eta eta": 0.24, "pi pi": 0.14, "omega omega": 0.12}.items():
            s.strong(stems, fraction)
    for s in sheets(table, "a_0(1450)"):
        for stems in ("pi eta", "pi eta'", "K Kbar"):
            s.strong(stems)
        s.strong("omega pi pi", s.left(), pair=1)
    for s in sheets(table, "K_0*"):
        s.strong("K pi")
        s.strong("K eta")


def _strong_k_star_k(s: Sheet, fraction: float) -> None:
    s.strong("K* Kbar", fraction / 2)
    s.strong("K*bar K", fraction / 2)


def _axial_vectors(table: Table) -> None:
    for s in sheets(table, "a_1(1260)", "h_1(1170)"):
        s.strong("rho pi", 1)
    for s in sheets(table, "b_1(1235)"):
        s.strong("omega pi", 1)
    for s in sheets(table, "h_1(1415)", "f_1(1420)"):
        _strong_k_star_k(s, 1)
    for s in sheets(table, "f_1(1285)"):
        s.strong("rho pi pi", s.pdg["4pi"], pair=1)
        s.strong("a_0(980) pi", s.pdg["a_0(980) pi [ignoring a_0(980) --> K Kbar]"])
        s.strong("eta pi pi", s.pdg["eta pi pi [excluding a_0(980) pi]"])
        # The a_0(980) gives about half of K Kbar pi.
        s.strong("pi K Kbar", s.pdg["K Kbar pi"] / 2, pair=1)
        s.strong("a_0(980) pi", s.pdg["K Kbar pi"] / 2)
        s.take("gamma rho0")
    for s in sheets(table, "K_1(1270)", tolerance=0.05):
        for stems in ("K rho", "K* pi", "K omega", "K_0* pi", "K f_0(1370)"):
            s.strong(stems)
    for s in sheets(table, "K_1(1400)"):
        for stems in ("K* pi", "K rho", "K omega", "K f_0(1370)"):
            s.strong(stems)


def _tensors(table: Table) -> None:
    for s in sheets(table, "a_2(1320)"):
        s.strong("rho pi", s.pdg["3 pi"])
        s.strong("omega pi pi", pair=1)
        for stems in ("eta pi", "K Kbar", "eta' pi"):
            s.strong(stems)
    for s in sheets(table, "f_2(1270)", "f_2'(1525)"):
        if s.species.code == 225:
            s.take("pi+ pi- pi0 pi0, pi+ pi+ pi- pi-, pi0 pi0 pi0 pi0")
        for stems in ("pi pi", "K Kbar", "eta eta"):
            s.strong(stems)
    for s in sheets(table, "K_2*"):
        s.strong("K* pi pi", pair=1)
        for stems in ("K pi", "K* pi", "K rho", "K omega", "K eta"):
            s.strong(stems)


def add_modes(table: Table) -> None:
    _pseudoscalars(table)
    _vectors_and_eta_prime(table)
    _scalars(table)
    _axial_vectors(table)
    _tensors(table)
