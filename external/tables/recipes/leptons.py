"""The muon and the tau."""

from external.tables.sheet import Sheet
from external.tables.table import Table


def add_modes(table: Table) -> None:
    Sheet(table, "mu-").finish({"e- nu_ebar nu_mu": 1})

    s = Sheet(table, "tau-")

    def fill(hadrons: str, remark: str = "") -> None:
        s.fill(f"{hadrons} nu_tau", s.pdg[f"{hadrons} nu_tau {remark}"])

    s.take("l- nu_lbar nu_tau, pi- nu_tau, K- nu_tau, K*- nu_tau, K_1(1270)- nu_tau, K_1(1400)- nu_tau")
    s.add("rho- nu_tau", s.pdg["pi- pi0 nu_tau"])
    # Half of the a_1's decays are to three charged pions.
    s.add("a_1(1260)- nu_tau", 2 * s.pdg["pi- pi+ pi- nu_tau (ex.K0,omega)"])
    for hadrons in ("pi- omega", "K- omega", "eta pi- pi0", "eta K-", "K*0 K-", "pi- Kbar0", "K- pi0"):
        fill(hadrons)
    s.add("pi- omega pi0 nu_tau", s.pdg["h- omega pi0 nu_tau"])
    s.take("f_1(1285) pi- nu_tau")
    for hadrons in ("K- K0", "pi- Kbar0 pi0", "K- K0 pi0", "K- K+ pi-", "pi- K0S K0L", "pi- K0S K0S"):
        fill(hadrons)
    s.add("pi- K0L K0L nu_tau", s.pdg["pi- K0S K0S nu_tau"])
    for hadrons in ("pi- pi0 pi0", "pi- pi0 pi0 pi0", "K- pi0 pi0", "K- pi+ pi-", "pi- pi+ pi- pi0"):
        fill(hadrons, "(ex.K0)")
    fill("K- pi+ pi- pi0", "(ex.K0)")
    s.add("pi- pi0 pi0 pi0 pi0 nu_tau", s.pdg["h- 4pi0 nu_tau (ex.K0,eta)"])
    s.add("pi- pi+ pi- pi0 pi0 nu_tau", s.pdg["h- h- h+ 2pi0 nu_tau (ex.K0,omega,eta)"])
    s.add("pi- pi- pi- pi+ pi+ nu_tau", s.pdg["3pi- 2pi+ nu_tau (ex.K0, omega, f_1(1285))"])
    s.finish(tolerance=0.005)
