"""Writes the data tables of Core/Material and Core/EmPhysics: python -m external.em_data"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from external.em_data import electrons, materials, photons

CORE = Path(__file__).parents[2] / "Core"


def write(name: str, what: str, rows: Iterable[str]) -> None:
    head = [f"// {what}", "// Made by external/em_data, whose README.md gives the sources."]
    (CORE / name).write_text("\n".join([*head, *rows, ""]), encoding="utf-8", newline="\n")


parser = argparse.ArgumentParser(prog="python -m external.em_data", description="Writes the data tables.")
parser.add_argument("source", type=Path, help="a Geant4 source tree")
parser.add_argument("xcom", type=Path, help="NIST_XCOM.hdf5")
parser.add_argument("bremx", type=Path, help="BREMX.DAT")
arguments = parser.parse_args()
source = arguments.source

write("Material/detail/Elements.inc", "The elements, after NIST.", materials.element_rows(source))
write("Material/detail/Recipes.inc", "Compositions, mostly after NIST.", materials.recipe_rows(source))
write(
    "Material/detail/DensityEffects.inc",
    "Sternheimer, Berger and Seltzer, Atomic Data and Nuclear Data Tables 30 (1984) 261.",
    materials.density_effect_rows(source),
)
write(
    "EmPhysics/detail/Photoelectric.inc",
    "Photoelectric cross sections, after NIST's XCOM.",
    photons.knot_rows(arguments.xcom, "photoelectric", 0.005),
)
write(
    "EmPhysics/detail/Rayleigh.inc",
    "Coherent cross sections, after NIST's XCOM.",
    photons.knot_rows(arguments.xcom, "coherent", 0.015),
)
write(
    "EmPhysics/detail/SeltzerBerger.inc",
    "(beta / Z)^2 k dsigma/dk: Seltzer and Berger, Atomic Data and Nuclear Data Tables 35 (1986) 345.",
    electrons.seltzer_berger_rows(arguments.bremx),
)
write(
    "EmPhysics/detail/TransportCorrections.inc",
    "Urban's corrections to the transport cross section of a screened nucleus.",
    electrons.transport_rows(source),
)
