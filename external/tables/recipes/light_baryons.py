"""Baryons of u, d and s."""

from external.tables.sheet import Sheet, sheets
from external.tables.table import Table


def add_modes(table: Table) -> None:
    Sheet(table, "n").finish({"p e- nu_ebar": 1})
    for name, modes in {
        "Lambda": "p pi-, n pi0, n gamma, p l- nu_lbar",
        "Sigma+": "p pi0, n pi+, p gamma",
        "Sigma-": "n pi-, n l- nu_lbar",
        "Xi0": "Lambda pi0, Lambda gamma, Sigma0 gamma, Sigma+ e- nu_ebar",
        "Xi-": "Lambda pi-, Sigma- gamma, Lambda l- nu_lbar",
        "Omega-": "Lambda K-, Xi0 pi-, Xi- pi0, Xi- pi+ pi-, Xi0 e- nu_ebar",
    }.items():
        s = Sheet(table, name)
        s.take(modes)
        s.finish()

    s = Sheet(table, "Sigma0")
    s.add("Lambda e+ e-", 0.005)  # from QED
    s.finish({"Lambda gamma": 1})

    for s in sheets(table, "Delta"):
        if nucleon := {"Delta+": "p", "Delta0": "n"}.get(s.species.name):
            s.add(f"{nucleon} gamma", 1 - s.pdg["N pi"])
        s.strong("N pi", s.left())
    for s in sheets(table, "Sigma*"):
        s.strong("Lambda pi")
        s.strong("Sigma pi")
        if s.species.name == "Sigma*0":
            s.take("Lambda gamma")
    for s in sheets(table, "Xi*"):
        s.strong("Xi pi", 1)
    for s in sheets(table, "Lambda(1405)"):
        s.strong("Sigma pi", 1)
    for s in sheets(table, "Lambda(1520)"):
        for stems in ("N Kbar", "Sigma pi", "Lambda pi pi"):
            s.strong(stems)
        s.strong("Sigma pi pi", pair=1)
        s.take("Lambda gamma")
