"""The Review of Particle Physics, from the database in the package `pdg`."""

import re
import sqlite3
from functools import cache
from importlib import resources

# The PDG's names, less "^", "()", "bar" and the charge, where ours are shorter.
SHORT_STEMS = {
    "rho(770)": "rho", "omega(782)": "omega", "phi(1020)": "phi", "eta'(958)": "eta'", "K*(892)": "K*",
    "a_1": "a_1(1260)", "K_0*(1430)": "K_0*", "K(1270)": "K_1(1270)",
    "D*(2010)": "D*", "D*(2007)": "D*", "D_sJ(2457)": "D_s1(2460)", "D_s0*(2317)": "D_s0*",
    "J/psi(1S)": "J/psi", "eta_c(1S)": "eta_c", "chi_c0(1P)": "chi_c0", "chi_c1(1P)": "chi_c1",
    "chi_c2(1P)": "chi_c2", "eta_b(1S)": "eta_b", "Delta(1232)": "Delta", "Sigma(1385)": "Sigma*",
    "Xi(1530)": "Xi*", "Sigma_c(2455)": "Sigma_c", "lepton": "l", "nu_lepton": "nu_l",
}  # fmt: skip


@cache
def _database() -> sqlite3.Connection:
    # The package's own interface takes minutes for as many modes.
    return sqlite3.connect(str(resources.files("pdg") / "pdg.sqlite"))


def edition() -> str:
    info = dict(_database().execute("select name, value from pdginfo").fetchall())
    return f"{re.sub('</?i>', '', info['citation'])}, {info['license']}"


def quantity(identifier: str) -> float:
    """The summary value of a PDG identifier, in the unit of its listing."""
    query = "select value from pdgdata where pdgid = ? order by in_summary_table desc, sort"
    return float(_database().execute(query, (identifier,)).fetchone()[0])


def _short_name(token: str) -> str:
    token = token.replace("^", "").replace("()", "")
    bar = "bar" if "bar" in token else ""
    token = token.replace("bar", "")
    if token in SHORT_STEMS:
        return SHORT_STEMS[token] + bar
    stem = re.sub(r"(\+\+|--|[-+0])$", "", token)
    return SHORT_STEMS.get(stem, stem) + bar + token[len(stem) :]


def _final_state(description: str) -> tuple[str, ...]:
    """Our names for the words of a mode, sorted, with "2pi0" and "2(pi+ pi-)" written out."""
    text = re.sub(
        r"\b(\d) ?\(([^()]* [^()]*)\)", lambda m: f"{m[2]} " * int(m[1]), description.replace(",", " , ")
    )
    text = re.sub(r"(?<!\S)(\d) ?([A-Za-z]\S*)", lambda m: f"{m[2]} " * int(m[1]), text)
    return tuple(sorted(map(_short_name, text.split())))


class Listing:
    """The measured branching fractions of one particle or admixture. Limits and "seen" are left out."""

    def __init__(self, key: int | str) -> None:
        """The key is a Monte Carlo code or a PDG identifier."""
        self._key = key
        if isinstance(key, int):
            row = _database().execute("select pdgid from pdgparticle where mcid = ?", (key,)).fetchone()
            key = row[0] if row else "none"
        rows = _database().execute(
            "select description, value from pdgid join pdgdata on pdgdata.pdgid_id = pdgid.id "
            "where pdgid.pdgid glob ? and data_type like 'BF%' and limit_type is null and value > 0 "
            "order by pdgid.sort, in_summary_table desc, pdgdata.sort",
            (key + ".*",),
        )
        self._fractions: dict[tuple[str, ...], float] = {}
        for description, value in rows:
            self._fractions.setdefault(_final_state(description.split("-->", 1)[1]), value)

    def get(self, mode: str) -> float | None:
        """The mode is in the PDG's words or in our names, in any order."""
        return self._fractions.get(_final_state(mode))

    def __getitem__(self, mode: str) -> float:
        fraction = self.get(mode)
        if fraction is None:
            raise LookupError(f"the PDG has no measurement of {self._key} -> {mode}")
        return fraction
