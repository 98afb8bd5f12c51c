"""Reads an EvtGen decay file with the package `decaylanguage`."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from decaylanguage import DecFileParser
from lark.exceptions import LarkError, UnexpectedInput


class DecayFileError(Exception):
    """Its message names the file and the cause."""


@dataclass
class DecayFile:
    """Everything is under EvtGen's names. CDecay and CopyDecay are written out."""

    decays: dict[str, list[tuple[float, list[str]]]]
    aliases: dict[str, str]
    masses: dict[str, tuple[float, float]]  # and widths, from Particle statements
    warnings: list[str]


def _parsed(path: Path, models: Sequence[str]) -> DecayFile:
    parser = DecFileParser.from_string(path.read_text(encoding="utf-8-sig", errors="replace") + "\n")
    parser.load_additional_decay_models("JETSET", *models)
    with warnings.catch_warnings(record=True) as caught:
        # The garbage collector may warn meanwhile, of things that are not about this file.
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        parser.parse()
    decays = {}
    for parent in parser.list_decay_mother_names():
        # With all products stable, the chain is the parent's own modes.
        products = {name for mode in parser.list_decay_modes(parent) for name in mode}
        chain = parser.build_decay_chains(parent, stable_particles=products)[parent]
        decays[str(parent)] = [(mode["bf"], [str(name) for name in mode["fs"]]) for mode in chain]
        if not all(0 <= fraction < math.inf for fraction, _ in decays[parent]):
            raise ValueError(f"{parent} has a negative or infinite fraction")
    masses = parser.get_particle_property_definitions()
    return DecayFile(
        decays,
        parser.dict_aliases(),
        {name: (line["mass"], line["width"]) for name, line in masses.items()},
        [f"{path}: {' '.join(str(warning.message).split())}" for warning in caught],
    )


def read_decay_file(path: Path, models: Sequence[str] = ()) -> DecayFile:
    """`models` are names of decay models that the package does not know."""
    try:
        decay_file = _parsed(path, models)
    except UnexpectedInput as error:
        cause = str(error).splitlines()[0].split(" at line")[0]
        raise DecayFileError(f"{path}:{error.line}: {cause}") from error
    except (LarkError, ValueError, RuntimeError) as error:
        raise DecayFileError(f"{path}: {' '.join(str(error).split())}") from error
    if not decay_file.decays and not decay_file.masses:
        raise DecayFileError(f"{path}: it has no Decay or Particle statement")
    return decay_file
