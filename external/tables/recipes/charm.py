"""Hadrons with one charm quark."""

from external.tables.listings import Listing
from external.tables.recipes.weak import finish_charm
from external.tables.sheet import Sheet, sheets
from external.tables.table import Table


def _d_zero(table: Table) -> None:
    s = Sheet(table, "D0")
    s.take("K- l+ nu_l, K*- l+ nu_l, pi- l+ nu_l, rho- l+ nu_l, Kbar0 pi- l+ nu_l")

    s.take("K- pi+, Kbar0 pi0, Kbar0 eta, Kbar0 omega, Kbar0 eta', K- rho+, Kbar0 rho0")
    s.take("K*bar0 eta, K*bar0 omega")
    s.add("Kbar0 phi", 2 * s.pdg["K0L phi"])
    s.resonant("K*- pi+", "K*- pi+ , K*- --> K0S pi-", "K0S pi- pi+")
    s.resonant("K*bar0 pi0", "K*bar0 pi0 , K*bar0 --> K- pi+", "K- pi+ pi0")
    s.resonant("K*bar0 rho0", "K*bar0 rho0 , K*bar0 --> K- pi+", "K- pi+ rho0")
    s.resonant("K- a_1(1260)+", "K- a_1(1260)+ , a_1(1260)+ --> rho0 pi+", "K- rho0 pi+")
    s.resonant("K_1(1270)- pi+", "K_1(1270)- pi+ , K_1- --> K- pi+ pi- total", "K- pi+ pi- pi+")
    # No longer listed. It fills most of what K0S pi+ pi- pi0 and K- pi+ pi0 pi0 leave, as two to one.
    s.add("K*- rho+", 0.06)
    s.fill("K- pi+ rho0", s.pdg["K- pi+ rho0 total"])
    s.take("K- pi+ omega, Kbar0 pi0 omega, K- pi+ eta', Kbar0 pi0 eta', K- pi+ eta, Kbar0 pi0 eta")
    s.take("K- pi+ pi0 eta, Kbar0 pi+ pi- eta, Kbar0 pi0 pi0 eta, Kbar0 pi+ pi-, K- pi+ pi0, Kbar0 pi0 pi0")
    s.take("K- pi+ pi+ pi-, Kbar0 pi+ pi- pi0, K- pi+ pi0 pi0, Kbar0 pi0 pi0 pi0, K- pi+ pi+ pi- pi0")
    s.take("K- pi+ pi0 pi0 pi0, Kbar0 pi+ pi- pi0 pi0, Kbar0 pi+ pi+ pi- pi-, Kbar0 K+ K-, K0S K0S K0S")

    s.take("pi+ pi-, pi0 pi0, rho+ pi-, rho0 pi0, rho- pi+, rho+ rho-, omega eta, eta eta, eta eta', eta pi0")
    s.take("eta' pi0, phi pi0, K+ K-, K+ pi-, omega pi+ pi-, eta pi+ pi-, eta pi+ pi- pi0, eta pi0 pi0 pi0")
    s.resonant("a_1(1260)+ pi-", "a_1(1260)+ pi- , a_1(1260)+ --> 2pi+ pi- total", "pi+ pi+ pi- pi-")
    s.resonant("K*+ K-", "K*+ K- , K*+ --> K+ pi0", "K+ K- pi0")
    s.take("pi+ pi+ pi- pi-, pi+ pi- pi0 pi0, pi+ pi+ pi- pi- pi0, pi+ pi- pi0 pi0 pi0")
    s.take("pi+ pi+ pi- pi- pi0 pi0, K0 K- pi+, Kbar0 K+ pi-, K+ K- pi0, K+ K- pi+ pi-, K0 K- pi+ pi0")
    s.take("Kbar0 K+ pi- pi0, K+ K- pi+ pi- pi0")
    finish_charm(s, "ubar", s.pdg["e+ anything"])


def _d_plus(table: Table) -> None:
    s = Sheet(table, "D+")
    s.take("mu+ nu_mu, tau+ nu_tau, Kbar0 l+ nu_l, K*bar0 l+ nu_l, K- pi+ l+ nu_l, pi0 l+ nu_l")
    s.take("eta l+ nu_l, rho0 l+ nu_l, omega l+ nu_l")

    s.take("Kbar0 pi+, Kbar0 rho+, K*bar0 a_1(1260)+, Kbar0 pi+ omega, Kbar0 pi+ eta'")
    s.resonant("K*bar0 pi+", "K*bar0 pi+ , K*bar0 --> K- pi+", "K- pi+ pi+")
    s.resonant("K*bar0 rho+", "K*bar0 rho+ , K*bar0 --> K0S pi0", "K0S pi0 rho+")
    s.resonant("Kbar0 a_1(1260)+", "K0S a_1(1260)+ , a_1(1260)+ --> rho+ pi0", "K0S rho+ pi0")
    s.resonant(
        "K_1(1400)bar0 pi+",
        "K_1(1400)bar0 pi+ , K_1bar0 --> K*bar0 pi0 , K*bar0 --> K0S pi0",
        "K0S pi0 pi0 pi+",
    )
    s.take("Kbar0 pi+ eta, K- pi+ pi+ eta, Kbar0 pi+ pi0 eta, K- pi+ pi+, Kbar0 pi+ pi0, K- pi+ pi+ pi0")
    s.take("Kbar0 pi+ pi+ pi-, Kbar0 pi+ pi0 pi0, K- pi+ pi+ pi+ pi-, Kbar0 pi+ pi+ pi- pi0")
    s.take("Kbar0 pi+ pi0 pi0 pi0, K- pi+ pi+ pi0 pi0")
    s.add("K+ Kbar0 Kbar0", 4 * s.pdg["K+ K0S K0S"])

    s.take("pi+ pi0, rho0 pi+, eta pi+, eta' pi+, phi pi+, eta' pi+ pi0, omega pi+ pi0, eta eta pi+")
    s.resonant("K+ K*bar0", "K+ K*bar0 , K*bar0 --> K- pi+", "K+ K- pi+")
    s.resonant("K*+ Kbar0", "K*+ K0S , K*+ --> K+ pi0", "K+ pi0 K0S")
    s.take("eta pi+ pi0, eta pi+ pi+ pi-, eta pi+ pi0 pi0, eta pi+ pi0 pi0 pi0, eta pi+ pi+ pi- pi0")
    s.take("pi+ pi+ pi-, pi+ pi0 pi0, pi+ pi+ pi- pi0, pi+ pi0 pi0 pi0, pi+ pi+ pi- pi0 pi0")
    s.take("pi+ pi0 pi0 pi0 pi0, pi+ pi+ pi+ pi- pi-, pi+ pi+ pi- pi0 pi0 pi0, pi+ pi+ pi+ pi- pi- pi0")
    s.take("Kbar0 K+, Kbar0 K+ pi0, K+ K- pi+, K+ K- pi+ pi0, Kbar0 K+ pi+ pi-, K0 K- pi+ pi+")
    s.take("K+ pi+ pi- pi0")
    finish_charm(s, "dbar", s.pdg["e+ semileptonic"])


def _d_strange(table: Table) -> None:
    s = Sheet(table, "D_s+")
    s.take("mu+ nu_mu, tau+ nu_tau, phi l+ nu_l, eta l+ nu_l, eta' l+ nu_l")
    s.add("K0 l+ nu_l", s.pdg["K0 e+ nu_e"])
    s.add("K*0 l+ nu_l", s.pdg["K*0 e+ nu_e"])

    s.take("K+ Kbar0, phi pi+, phi rho+, K*+ K*bar0, eta pi+")
    s.take("eta rho+, eta' pi+, eta' rho+, omega pi+, p nbar")
    # The listed totals of K* K are older than these amplitude analyses, and exceed their final states.
    s.resonant("K+ K*bar0", "K+ K*bar0 , K*bar0 --> K- pi+", "K+ K- pi+")
    s.resonant("K*+ Kbar0", "K*+ K0S , K*+ --> K+ pi0", "K+ pi0 K0S")
    s.resonant("f_0(980) pi+", "f_0(980) pi+ , f_0 --> pi0 pi0", "pi0 pi0 pi+")
    s.resonant(
        "a_1(1260)+ eta", "a_1(1260)+ eta , a_1(1260)+ --> rho0 pi+ , rho0 --> pi+ pi-", "pi+ pi+ pi- eta"
    )
    s.resonant("omega rho+", "omega rho+ , omega --> pi+ pi- pi0", "pi+ pi- pi0 rho+")
    s.take("phi pi+ pi+ pi-, eta' pi+ pi0, omega eta pi+, omega pi+ pi0, omega pi+ pi+ pi-, eta pi+ pi0")
    s.take("eta pi+ pi+ pi-, K+ K- pi+, K+ Kbar0 pi0, K0S K0S pi+, K+ K- pi+ pi0, K0 K- pi+ pi+")
    s.fill("K0L K0L pi+", s.pdg["K0S K0S pi+"])
    s.take("K+ Kbar0 pi+ pi-, pi+ pi+ pi-, pi+ pi0 pi0, pi+ pi+ pi+ pi- pi-, pi+ pi+ pi- pi0 pi0")
    s.take("pi+ pi+ pi+ pi- pi- pi0")

    s.take("K0 pi+, K+ pi0, K+ eta, K+ eta', K+ rho0, K+ omega, K+ pi+ pi-, K0 pi+ pi0, K0 pi+ pi+ pi-")
    s.take("K+ pi+ pi- pi0")
    # Partners with more neutral particles, which the inclusive rates of kaons, eta and pi0 call for.
    s.share(0.04, {"K0 Kbar0 pi+ pi0": 2, "K+ Kbar0 pi0 pi0": 1, "K+ K- pi+ pi0 pi0": 1})
    s.share(0.035, {"eta pi+ pi+ pi- pi0": 1, "eta pi+ pi0 pi0 pi0": 1, "pi+ pi+ pi- pi0 pi0 pi0": 1})
    finish_charm(s, "sbar", s.pdg["e+ semileptonic"])


def _excited_mesons(table: Table) -> None:
    for name, modes in {
        "D*+": "D0 pi+, D+ pi0, D+ gamma",
        "D*0": "D0 pi0, D0 gamma, D0 e+ e-",
        "D_s*+": "D_s+ gamma, D_s+ pi0, D_s+ e+ e-",
        "D_s0*+": "D_s+ pi0",
    }.items():
        s = Sheet(table, name)
        s.take(modes)
        s.finish()

    for s in sheets(table, "D_0*"):
        s.strong("D pi", 1)
    for s in sheets(table, "D_1(2430)"):
        s.strong("D* pi", 1)
    for s in sheets(table, "D_1(2420)"):
        s.strong("D* pi", 0.7)
        s.strong("D pi pi", 0.3)
    for s in sheets(table, "D_2*"):
        s.strong("D pi", 0.6)
        s.strong("D* pi", 0.4)
    # The measured modes of this one add up to three quarters.
    for s in sheets(table, "D_s1(2460)", tolerance=0.3):
        s.take("D_s*+ pi0, D_s+ gamma, D_s+ pi+ pi-, D_s0*+ gamma")
        s.add("D_s+ pi0 pi0", s.pdg["D_s+ pi+ pi-"] / 2)
    for s in sheets(table, "D_s1(2536)"):
        s.strong("D* K", 1)
    for s in sheets(table, "D_s2*"):
        s.strong("D K", 0.9)
        s.strong("D* K", 0.1)


def _lambda_c(table: Table) -> None:
    s = Sheet(table, "Lambda_c+")
    s.take("Lambda l+ nu_l")

    s.take("p Kbar0, p K*bar0, Delta++ K-")
    s.add("Lambda(1405) pi+", s.pdg["Lambda(1405)0 pi+"])
    s.take("p K*- pi+, p Kbar0 eta, p K- pi+, p Kbar0 pi0, n Kbar0 pi+, n Kbar0 pi+ pi0, n K- pi+ pi+")
    s.take("p Kbar0 pi+ pi-, p K- pi+ pi0, p K- pi+ pi+ pi-, p K- pi+ pi0 pi0")
    s.take("p eta, p phi, p rho0, n pi+, p pi+ pi-, n pi+ pi0, n pi+ pi- pi+, p pi+ pi+ pi- pi-")

    s.take("Lambda pi+, Lambda rho+, Sigma*+ eta, Lambda pi+ omega, Sigma0 pi+, Sigma+ pi0, Sigma+ eta")
    s.take("Sigma+ eta', Sigma+ omega, Sigma+ phi, Sigma+ K*0, Xi0 K+, Xi*0 K+, Lambda K+")
    s.resonant("Sigma*+ pi0", "Sigma*+ pi0 , Sigma+ --> Lambda pi+", "Lambda pi+ pi0")
    s.resonant("Sigma*0 pi+", "Sigma*0 pi+ , Sigma0 --> Lambda pi0", "Lambda pi+ pi0")
    s.resonant("Sigma*+ pi+ pi-", "Sigma*+ pi+ pi- , Sigma*+ --> Lambda pi+", "Lambda pi+ pi+ pi-")
    s.resonant("Sigma*- pi+ pi+", "Sigma*- 2pi+ , Sigma*- --> Lambda pi-", "Lambda pi+ pi+ pi-")
    s.take("Lambda pi+ rho0, Lambda pi+ eta, Sigma0 pi+ eta, Lambda pi+ pi0, Lambda pi+ pi+ pi-")
    s.fill("Lambda pi+ pi+ pi- pi0", s.pdg["Lambda pi- pi0 2pi+ total"])
    s.take("Sigma+ pi+ pi-, Sigma- pi+ pi+, Sigma0 pi+ pi0, Sigma+ pi0 pi0, Sigma0 pi+ pi+ pi-")
    s.take("Sigma- pi+ pi+ pi0, Lambda K+ Kbar0, Xi- K+ pi+, Xi0 K+ pi0, Xi0 K0 pi+, Lambda K+ pi0")
    s.take("Lambda K0 pi+")
    # Unmeasured partners of the above. Partons would give more than the inclusive rate of Lambda.
    s.share(0.04, {"p Kbar0 pi0 pi0": 2, "n K- pi+ pi+ pi0": 1, "p Kbar0 pi+ pi- pi0": 1})
    s.share(0.05, {"Sigma+ pi+ pi- pi0": 3, "Sigma+ pi0 pi0 pi0": 1, "n pi+ pi0 pi0": 1})
    finish_charm(s, "ud_0", s.pdg["e+ anything"], {"Lambda(1405)": 2, "Lambda(1520)": 1})


def _strange_baryons(table: Table) -> None:
    def electrons(s: Sheet) -> float:
        """All have the semileptonic width of the Lambda_c."""
        return Listing(4122)["e+ anything"] * s.species.ctau / table["Lambda_c+"].ctau

    s = Sheet(table, "Xi_c+")
    s.add("Xi0 l+ nu_l", s.pdg["Xi0 e+ nu_e"])
    s.take("Xi0 pi+, Xi- pi+ pi+, Xi0 pi+ pi0, Xi0 pi+ pi+ pi-, Omega- K+ pi+, Sigma+ Kbar0, Sigma+ K- pi+")
    s.take("Lambda K- pi+ pi+, Sigma0 K- pi+ pi+, p K- pi+, Sigma+ pi+ pi-, Sigma- pi+ pi+, Sigma+ K+ K-")
    finish_charm(s, "su_0", electrons(s), {"Xi- pi+": 2, "Xi0 pi0": 1})

    s = Sheet(table, "Xi_c0")
    s.take("Xi- l+ nu_l, Xi- pi+, Xi0 pi0, Xi0 eta, Omega- K+, Lambda Kbar0, Lambda K*bar0, Sigma+ K-")
    s.take("Sigma0 K*bar0, Sigma+ K*-, Lambda_c+ pi-, Lambda K- pi+, p K- K- pi+, Xi- pi+ pi+ pi-")
    finish_charm(s, "sd_0", electrons(s), {"Xi-": 3, "Xi0 pi-": 2, "Xi- pi0": 1})

    s = Sheet(table, "Omega_c0")
    finish_charm(s, "ss_1", electrons(s), {"Omega-": 1})


def _excited_baryons(table: Table) -> None:
    for s in sheets(table, "Sigma_c", "Sigma_c*"):
        s.strong("Lambda_c pi", 1)
    for s in sheets(table, "Xi_c'"):
        s.strong("Xi_c gamma", 1)
    for s in sheets(table, "Xi_c*"):
        s.strong("Xi_c pi", 1)
    for s in sheets(table, "Omega_c*"):
        s.strong("Omega_c gamma", 1)
    for s in sheets(table, "Lambda_c(2595)", "Lambda_c(2625)"):
        s.strong("Lambda_c pi pi", 1)


def add_modes(table: Table) -> None:
    _d_zero(table)
    _d_plus(table)
    _d_strange(table)
    _excited_mesons(table)
    _lambda_c(table)
    _strange_baryons(table)
    _excited_baryons(table)
