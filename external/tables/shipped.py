"""Puts the shipped table together."""

from importlib.metadata import version

from external.tables import listings
from external.tables.catalogue import species_without_modes
from external.tables.recipes import bottom, charm, leptons, light_baryons, light_mesons, onia
from external.tables.table import to_text


def shipped_text() -> str:
    table = species_without_modes()
    # Products come before their parents.
    light_mesons.add_modes(table)
    light_baryons.add_modes(table)
    leptons.add_modes(table)
    charm.add_modes(table)
    onia.add_charmonium_modes(table)
    bottom.add_modes(table)
    onia.add_bottomonium_modes(table)
    credit = (
        f"Derived by external/tables from the Review of Particle Physics: {listings.edition()}; through the "
        f"packages pdg {version('pdg')} and particle {version('particle')} (Scikit-HEP). The choice of modes "
        "and the estimates are bunchtrain's."
    )
    return to_text(table, credit)
