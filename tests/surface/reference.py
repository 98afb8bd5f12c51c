"""Makes the text of docs/modules.md."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tests.surface.catalogs import Catalogs, Entry, flattened
from tests.surface.sample_jobs import Usage

OPENING = """# Module reference

<!-- `make reference` writes this page from the modules' own declarations. Edit those. -->

Every [key of a job](#job), [set-up item](#set-up), [module type](#modules), [product](#products) and
[standard function](#detectors-and-standard-functions). `bunchtrain modules NAME` prints the keys or columns
of one, a plugin's included. The [manual](../README.md#manual) explains the models and the results.

A bare number is in its key's unit. A port is *optional* if the module does without the product, and is
marked † if it exists only with some keys or files. The results are those of a short job; one that needs many
events, such as a fitted peak, is described on its stage's page.
"""
KINDS = ("source", "producer", "filter", "analyser", "writer")


def page(catalogs: Catalogs) -> str:
    return "\n".join(_blocks(catalogs))


def _blocks(catalogs: Catalogs) -> Iterator[str]:
    yield OPENING
    yield "## Job\n\nThese stand beside [`include`, `setup` and `modules`](configuration.md).\n"
    yield _key_table(catalogs.job)
    yield "## Set-up\n"
    for name, keys in catalogs.setup.items():
        yield f"### setup.{name}\n\n{_key_table(keys)}"

    yield "## Modules\n\nEach also takes `type` and [`input`](configuration.md#inputs).\n"
    by_kind = {
        kind: [
            f"[{name}](#{name.lower()})"
            for name, module in catalogs.modules.items()
            if module["kind"] == kind
        ]
        for kind in KINDS
    }
    yield _table(("kind", "types"), [(kind, ", ".join(links)) for kind, links in by_kind.items()])
    for name, module in catalogs.modules.items():
        yield f"### {name}\n\n{module['kind'].capitalize()}. {_text(module['help'])}.\n"
        if lines := "".join(_usage_lines(catalogs.usage[name])):
            yield lines
        if module["keys"]:
            yield _key_table({key: _shortened(entry, catalogs) for key, entry in module["keys"].items()})

    yield "## Products\n\nEach has `offsets` too. [Formats](formats.md#products) explains the columns.\n"
    rows = [(name, str(product["version"]), _columns(product)) for name, product in catalogs.products.items()]
    yield _table(("type", "version", "columns"), rows)
    yield (
        "## Detectors and standard functions\n\nSee [detectors](detectors.md), the functions for"
        " [any detector](tracking.md#standard-functions),"
        " and [CMS's](iterations.md#cmss-standard-functions).\n"
    )
    yield _table(("kind", "names"), [(kind, _names(names)) for kind, names in catalogs.names.items()])


def _shortened(entry: Entry, catalogs: Catalogs) -> Entry:
    """An object that has another module's keys refers to them."""
    for name, module in catalogs.modules.items():
        if module["keys"] == entry.get("keys"):
            return entry | {"keys": {}, "help": f"{entry['help']}; see [{name}](#{name.lower()})"}
    return entry


def _usage_lines(usage: Usage) -> Iterator[str]:
    for verb in ("reads", "writes"):
        ports = [
            f"`{port.name}`{'' if usage.always_has(port) else '†'}"
            f" ({port.type}{', *optional*' if port.optional else ''})"
            for port in usage.ports
            if port.verb == verb
        ]
        if ports:
            yield f"- {verb.capitalize()} {', '.join(ports)}\n"
    if usage.results:
        yield f"- Results: {_names(sorted(usage.results))}\n"


def _key_table(keys: Entry) -> str:
    rows = [
        (
            f"`{path}`",
            entry["type"],
            _default(entry),
            entry.get("unit", ""),
            _range(entry),
            _text(entry["help"]),
        )
        for path, entry in flattened(keys)
    ]
    return _table(("key", "type", "default", "unit", "range", "meaning"), rows)


def _default(entry: Entry) -> str:
    if entry.get("required"):
        return "required"
    return "" if entry.get("default") in (None, "", []) else _value(entry["default"])


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float):
        return f"{value:.10g}"
    return f"`{value}`" if isinstance(value, str) else json.dumps(value)


def _range(entry: Entry) -> str:
    words = re.sub(r"at least (\S+) and at most ", r"\1 to ", entry.get("range", ""))
    words = re.sub(r"(?<![\d.])\d0{6,}\b", lambda long: f"{long[0][0]}e{len(long[0]) - 1}", words)
    return _names(entry["choices"]) if "choices" in entry else words


def _columns(product: Entry) -> str:
    """Neighbours of one type and unit stand together."""
    runs: list[tuple[list[str], str]] = []
    for name, column in product["columns"].items():
        kind = ", ".join(column.values())
        if not runs or runs[-1][1] != kind:
            runs.append(([], kind))
        runs[-1][0].append(name)
    runs += [(product["names"], "names")] if product["names"] else []
    return "; ".join(f"{_names(names)} ({kind})" for names, kind in runs)


def _names(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _text(text: str) -> str:
    """As Markdown shows it, and not as it would act on it."""
    return re.sub(r"([|*<])", r"\\\1", text)


def _table(heading: tuple[str, ...], rows: list[Any]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (heading, *rows)]
    return "".join([lines[0], "|---" * len(heading) + "|\n", *lines[1:]])
