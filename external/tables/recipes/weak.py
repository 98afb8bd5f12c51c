"""What a weakly decaying heavy hadron's measured modes leave over.

It goes to partons, and the inclusive rates share it out. Where the heavy quark's heir and the spectator
would make a cluster too light for two hadrons, a recipe names the hadrons that take their place.
"""

from external.tables import codes
from external.tables.listings import Listing
from external.tables.sheet import Sheet
from external.tables.table import Products

CABIBBO_SUPPRESSED = 0.05  # |V_us|^2
# The share of decays in which the W's quarks change colour partners with the other two.
COLOUR_SUPPRESSED = 0.2

Shares = dict[str, float]


def _semileptonic(s: Sheet, lepton: str, fraction: float, recoils: Shares) -> None:
    """Brings the decays with this charged lepton among their direct products up to `fraction`."""
    (code,) = s.table.parse(lepton)
    neutrino = f"nu_{lepton[:-1]}" + ("bar" if code > 0 else "")
    lacking = fraction - s.sum_of(lambda products: code in products)
    s.share(lacking, {f"{lepton} {neutrino} {recoil}": share for recoil, share in recoils.items()})


def finish_charm(s: Sheet, spectator: str, electrons: float, with_leptons: Shares | None = None) -> None:
    """`electrons` is the inclusive semileptonic fraction; that of muons is 3% less, for their mass."""
    recoils = with_leptons or {f"s {spectator}": 1}
    _semileptonic(s, "e+", electrons, recoils)
    _semileptonic(s, "mu+", 0.97 * electrons, recoils)
    rest = {}
    for down, weight in (("s", 1), ("d", CABIBBO_SUPPRESSED)):
        rest[f"u dbar {down} {spectator}"] = weight * (1 - COLOUR_SUPPRESSED)
        rest[f"{down} dbar u {spectator}"] = weight * COLOUR_SUPPRESSED
    s.finish(rest)


def _has_two_open_charm_quarks(products: Products) -> bool:
    return sum(sum(abs(quark) == 4 for quark in codes.quarks(code)) == 1 for code in products) == 2


def finish_bottom(
    s: Sheet,
    spectator: str,
    leptons: float,
    with_leptons: Shares | None = None,
    with_quarks: Shares | None = None,
) -> None:
    """`leptons` is the inclusive semileptonic fraction. Other inclusive rates are those of B+ and B0."""
    mesons, hadrons = Listing("S049"), Listing("S051")
    is_baryon = codes.is_baryon(s.species.code)

    def of_b(names: str) -> str:
        """Modes are written for the b quark of a baryon; a meson holds its antiquark."""
        products = s.table.parse(names)
        return s.table.spell(products if is_baryon else map(codes.conjugate, products))

    def mode(names: str) -> str:
        return f"{of_b(names)} {spectator}"

    for lepton in ("e", "mu"):
        s.add(mode(f"{lepton}- nu_{lepton}bar u"), mesons["X_u lepton+ nu_lepton"])
        _semileptonic(s, of_b(f"{lepton}-"), leptons, with_leptons or {mode("c"): 1})
    _semileptonic(s, of_b("tau-"), hadrons["tau+ nu_tau anything"], with_leptons or {mode("c"): 1})

    # Each state feeds those after it.
    for state in ("psi(2S)", "chi_c2", "chi_c1", "chi_c0", "J/psi", "eta_c"):
        fraction = mesons.get(f"{state} anything") or hadrons[f"{state} anything"]
        s.inclusive(state, fraction, mode(f"{state} s"))

    two_charms = mesons["b --> c cbar s"] - s.sum_of(_has_two_open_charm_quarks)
    s.share(two_charms, {mode("cbar s c"): 1, mode("cbar d c"): CABIBBO_SUPPRESSED})
    s.share(hadrons["charmless"], {mode("ubar d u"): 1, mode("s g"): 1})
    s.add(mode("gamma s"), mesons["bbar --> sbar gamma"])

    rest = {}
    for down, weight in (("d", 1), ("s", CABIBBO_SUPPRESSED)):
        for recoil, share in (with_quarks or {mode("c"): 1}).items():
            rest[f"{of_b(f'ubar {down}')} {recoil}"] = weight * share * (1 - COLOUR_SUPPRESSED)
        rest[mode(f"c ubar {down}")] = weight * COLOUR_SUPPRESSED
    s.finish(rest)
