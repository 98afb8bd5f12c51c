"""Writes the data tables of Core/Material and Core/EmPhysics: python -m external.em_data"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from external.em_data import materials

CORE = Path(__file__).parents[2] / "Core"


def write(name: str, what: str, rows: Iterable[str]) -> None:
    head = [f"// {what}", "// Made by external/em_data, whose README.md gives the sources."]
    (CORE / name).write_text("\n".join([*head, *rows, ""]), encoding="utf-8", newline="\n")


parser = argparse.ArgumentParser(prog="python -m external.em_data", description="Writes the data tables.")
parser.add_argument("source", type=Path, help="a Geant4 source tree")
source = parser.parse_args().source

write("Material/detail/Elements.inc", "The elements, after NIST.", materials.element_rows(source))
write("Material/detail/Recipes.inc", "Compositions, mostly after NIST.", materials.recipe_rows(source))
write(
    "Material/detail/DensityEffects.inc",
    "Sternheimer, Berger and Seltzer, Atomic Data and Nuclear Data Tables 30 (1984) 261.",
    materials.density_effect_rows(source),
)
