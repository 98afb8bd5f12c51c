"""The partonic modes that take what a heavy hadron's measured ones leave over. The spectator is last."""

from external.tables import codes
from external.tables.listings import Listing
from external.tables.sheet import Sheet
from external.tables.table import Products

CABIBBO_SUPPRESSED = 0.05  # |V_us|^2
# The share of decays in which the W's quarks change colour partners with the other two.
COLOUR_SUPPRESSED = 0.2


def _semileptonic(s: Sheet, lepton: str, fraction: float, partons: str) -> None:
    """Brings the decays with this charged lepton among their direct products up to `fraction`."""
    (code,) = s.table.parse(lepton)
    neutrino = f"nu_{lepton[:-1]}" + ("bar" if code > 0 else "")
    s.add(f"{lepton} {neutrino} {partons}", fraction - s.sum_of(lambda products: code in products))


def _four_quarks(up: str, down: str, heir: str, spectator: str) -> dict[str, float]:
    """The W gives `up` and `down`, of which `up` carries colour in the same sense as the heir."""
    return {
        f"{up} {down} {heir} {spectator}": 1 - COLOUR_SUPPRESSED,
        f"{heir} {down} {up} {spectator}": COLOUR_SUPPRESSED,
    }


def _scaled(weights: dict[str, float], factor: float) -> dict[str, float]:
    return {names: weight * factor for names, weight in weights.items()}


def finish_charm(s: Sheet, spectator: str, electrons: float) -> None:
    """`electrons` is the inclusive semileptonic fraction; that of muons is 3% less, for their mass."""
    _semileptonic(s, "e+", electrons, f"s {spectator}")
    _semileptonic(s, "mu+", 0.97 * electrons, f"s {spectator}")
    s.finish(
        _four_quarks("u", "dbar", "s", spectator)
        | _scaled(_four_quarks("u", "dbar", "d", spectator), CABIBBO_SUPPRESSED)
    )


def _has_two_open_charm_quarks(products: Products) -> bool:
    return sum(sum(abs(quark) == 4 for quark in codes.quarks(code)) == 1 for code in products) == 2


def finish_bottom(s: Sheet, spectator: str, leptons: float) -> None:
    """`leptons` is the inclusive semileptonic fraction. Other inclusive rates are those of B+ and B0."""
    mesons, hadrons = Listing("S049"), Listing("S051")
    is_baryon = codes.is_baryon(s.species.code)

    def of_b(names: str) -> str:
        """Modes are written for the b quark of a baryon; a meson holds its antiquark."""
        products = s.table.parse(names)
        return s.table.spell(products if is_baryon else map(codes.conjugate, products))

    def with_spectator(weights: dict[str, float]) -> dict[str, float]:
        return {f"{of_b(names)} {spectator}": weight for names, weight in weights.items()}

    for lepton in ("e", "mu"):
        s.add(f"{of_b(f'{lepton}- nu_{lepton}bar u')} {spectator}", mesons["X_u lepton+ nu_lepton"])
        _semileptonic(s, of_b(f"{lepton}-"), leptons, f"{of_b('c')} {spectator}")
    _semileptonic(s, of_b("tau-"), hadrons["tau+ nu_tau anything"], f"{of_b('c')} {spectator}")

    # Each state feeds those after it.
    for state, listing in (
        ("psi(2S)", mesons),
        ("chi_c2", mesons),
        ("chi_c1", mesons),
        ("chi_c0", hadrons),
        ("J/psi", mesons),
        ("eta_c", hadrons),
    ):
        s.inclusive(state, listing[f"{state} anything"], f"{state} {of_b('s')} {spectator}")

    two_charms = mesons["b --> c cbar s"] - s.sum_of(_has_two_open_charm_quarks)
    s.share(two_charms, with_spectator({"cbar s c": 1 - CABIBBO_SUPPRESSED, "cbar d c": CABIBBO_SUPPRESSED}))
    s.share(hadrons["charmless"], with_spectator({"ubar d u": 0.5, "s g": 0.5}))
    s.add(f"gamma {of_b('s')} {spectator}", mesons["bbar --> sbar gamma"])

    hadronic = _four_quarks("d", "ubar", "c", "")
    s.finish(with_spectator(hadronic | _scaled(_four_quarks("s", "ubar", "c", ""), CABIBBO_SUPPRESSED)))
