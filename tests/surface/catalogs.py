"""The public part of `bunchtrain modules --json`, with what the sample jobs add to it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tests.standalone.program import Program
from tests.surface.sample_jobs import Usage, usages

Entry = dict[str, Any]


@dataclass(frozen=True)
class Catalogs:
    job: Entry
    setup: dict[str, Entry]
    modules: dict[str, Entry]
    products: dict[str, Entry]
    names: dict[str, list[str]]  # by kind, such as "seed cleaner"
    usage: dict[str, Usage]

    @staticmethod
    def of(program: Program) -> "Catalogs":
        given = json.loads(program.succeed("modules", "--json"))
        modules = {name: entry for name, entry in given["modules"].items() if is_public(entry)}
        usage = usages(program)
        assert not (missing := modules.keys() - usage.keys()), f"add {missing} to a job in sample_jobs.py"
        return Catalogs(given["job"], given["setup"], modules, given["products"], given["catalogs"], usage)


def is_public(entry: Entry) -> bool:
    return not entry["help"].startswith("Internal")


def flattened(keys: Entry, prefix: str = "") -> Iterator[tuple[str, Entry]]:
    """By dotted path, in which N stands for a place in a list."""
    for key, entry in keys.items():
        if is_public(entry):
            yield prefix + key, entry
            yield from flattened(
                entry.get("keys", {}), prefix + key + ("." if entry["type"] == "object" else ".N.")
            )
