"""NIST's elements and compounds and Sternheimer's parameters, from the listings in Geant4's source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

HEAVIEST = 98
VACUUM_DENSITY = 1e-25  # g/cm^3


@dataclass
class Recipe:
    name: str
    density: float
    excitation_ev: float
    state: str
    masses: dict[int, float] = field(default_factory=dict)


def code_of(source: Path, name: str) -> str:
    text = (source / "source/materials/src" / name).read_text(encoding="utf-8")
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)


def arrays_in(code: str) -> dict[str, list[float]]:
    found = re.findall(r"G4double\s+(\w+)\[\w*\]\s*=\s*\{([-+\d\s.,eE]*)\}", code)
    return {name: [float(word) for word in body.replace(",", " ").split()] for name, body in found}


def molar_masses(source: Path) -> dict[int, tuple[str, float]]:
    code = code_of(source, "G4NistElementBuilder.cc")
    arrays = arrays_in(code)
    elements = {}
    for symbol, z, masses, shares in re.findall(
        r'AddElement\("(\w+)",\s*(\d+),\s*\d+,\s*\*\w+,\s*\*(\w+),\s*\*\w+,\s*\*(\w+)\)', code
    ):
        if int(z) <= HEAVIEST:
            weighted = sum(mass * share for mass, share in zip(arrays[masses], arrays[shares], strict=False))
            elements[int(z)] = (symbol, weighted / sum(arrays[shares]))
    return elements


def recipes(source: Path) -> list[Recipe]:
    elements = molar_masses(source)
    z_of = {symbol: z for z, (symbol, _) in elements.items()}
    code = code_of(source, "G4NistMaterialBuilder.cc")
    code = code[code.index("::NistSimpleMaterials()") :]
    found: list[Recipe] = []
    for call, arguments in re.findall(r"\b(AddMaterial|AddElementBy\w+)\(([^)]*)\);", code):
        words = [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s,]+', arguments)]
        if call == "AddMaterial":
            density = VACUUM_DENSITY if words[0] == "G4_Galactic" else float(words[1])
            state = words[5].removeprefix("kState").lower() if len(words) > 5 else "solid"
            found.append(Recipe(words[0], density, float(words[3]), state))
            if int(words[2]) > 0:
                found[-1].masses[int(words[2])] = 1
        else:
            z = z_of.get(words[0]) or int(words[0])
            mass = float(words[1]) * (elements[z][1] if call == "AddElementByAtomCount" else 1)
            found[-1].masses[z] = found[-1].masses.get(z, 0) + mass
    return found


def element_rows(source: Path) -> Iterator[str]:
    by_name = {recipe.name: recipe for recipe in recipes(source)}
    for z, (symbol, mass) in molar_masses(source).items():
        pure = by_name[f"G4_{symbol}"]
        yield f'{{"{symbol}", {z}, {mass:.7g}, {pure.excitation_ev:g}e-9, {pure.density:g}}},'


def recipe_rows(source: Path) -> Iterator[str]:
    for recipe in recipes(source):
        total = sum(recipe.masses.values())
        parts = " ".join(f"{z} {mass / total:.6g}" for z, mass in recipe.masses.items())
        yield f'{{"{recipe.name}", {recipe.density:g}, {recipe.excitation_ev:g}, {recipe.state}, "{parts}"}},'


def density_effect_rows(source: Path) -> Iterator[str]:
    code = code_of(source, "G4DensityEffectData.cc")
    arrays = arrays_in(code)
    for array, name in re.findall(r'AddMaterial\((\w+),\s*"([^"]+)"\)', code):
        *_, excitation = row = arrays[array]
        yield f'{{"{name}", {excitation:g}, {{{", ".join(f"{value:g}" for value in row[2:8])}}}}},'
