"""The public surface, one promise to a line. Whatever can grow has a line for each of its parts."""

import ast
import importlib
import inspect
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tests.standalone.program import Program
from tests.surface.catalogs import Catalogs, Entry, flattened
from tests.surface.declarations import declarations

RELEASED = Path(__file__).with_name("released.txt")
# It declares the operations of Lane.h.
LANE_OPERATIONS = "Core/Compute/detail/ScalarLane.h"


def public_headers(root: Path) -> list[str]:
    return re.findall(r"^ +(\S+\.h)", (root / "cmake" / "PublicHeaders.cmake").read_text(), re.MULTILINE)


def surface(root: Path, program: Program, catalogs: Catalogs) -> set[str]:
    """`bunchtrain` must be importable, and `catalogs` made by this program."""
    parts = _commands(program), _jobs(catalogs), _files(root, program), _cpp(root), _cmake(root), _python()
    return {line for part in parts for line in part}


def _commands(program: Program) -> Iterator[str]:
    for command in re.findall(r"^  (\w+)", program.succeed("--help"), re.MULTILINE):
        yield f"command {command}"
        for option, value in re.findall(
            r"^  (--\S+)( \S)?", program.succeed(command, "--help"), re.MULTILINE
        ):
            yield f"command {command} {option}{' VALUE' if value else ''}"


def _jobs(catalogs: Catalogs) -> Iterator[str]:
    yield from _keys("job", catalogs.job)
    for name, keys in catalogs.setup.items():
        yield from _keys(f"setup {name}", keys)
    for name, module in catalogs.modules.items():
        yield f"module {name} is a {module['kind']}"
        yield from _keys(f"module {name}", module["keys"])
        for port in catalogs.usage[name].ports:
            yield f"module {name} {port.verb} {port.name}: {port.type}{', optional' if port.optional else ''}"
        yield from (f"module {name} result {result}" for result in catalogs.usage[name].results)
    for name, product in catalogs.products.items():
        yield f"product {name} has version {product['version']}"
        for path, column in product["columns"].items():
            yield f"product {name} column {path}: {' in '.join(column.values())}"
        yield from (f"product {name} names {names}" for names in product["names"])
    for kind, names in catalogs.names.items():
        yield from (f"name of a {kind}: {name}" for name in names)


def _keys(owner: str, keys: Entry) -> Iterator[str]:
    # On one line, since a further required key would break jobs.
    required = [path for path, entry in flattened(keys) if entry.get("required")]
    yield f"{owner} requires {', '.join(sorted(required)) or 'no key'}"
    for path, entry in flattened(keys):
        unit = f" in {entry['unit']}" if "unit" in entry else ""
        default = f" = {json.dumps(entry['default'])}" if "default" in entry else ""
        yield f"{owner} key {path}: {entry['type']}{unit}{default}"
        yield from (f"{owner} key {path} takes {choice}" for choice in entry.get("choices", ()))


def _files(root: Path, program: Program) -> Iterator[str]:
    configs = root / "configs"
    yield from (f"shipped {file.relative_to(configs)}" for file in configs.rglob("*") if file.is_file())
    summary = json.loads((program.folder / "toy" / "summary.json").read_text())
    yield from (f"summary {key}" for key in summary)
    yield from (f"summary modules.N.{key}" for key in summary["modules"]["gun"])
    offload = (root / "Bridge" / "Offload" / "OffloadConfig.cpp").read_text()
    yield from (f"offload key {key}" for key in re.findall(r'field\(\s*"(\w+)"', offload))


def _cpp(root: Path) -> Iterator[str]:
    for header in public_headers(root):
        yield f"c++ {header}"
        for file in (header, LANE_OPERATIONS) if header.endswith("/Lane.h") else (header,):
            yield from (f"c++ {header} {line}" for line in declarations((root / file).read_text()))


def _cmake(root: Path) -> Iterator[str]:
    folder = root / "cmake"
    (arguments,) = re.findall(
        r"cmake_parse_arguments\(arg (.*) \$", (folder / "BunchtrainPlugin.cmake").read_text()
    )
    yield from (f"cmake bunchtrain_add_plugin {word}" for word in re.findall(r"\w+", arguments))
    for target in re.findall(r"EXPORT_NAME (\w+)", (folder / "Install.cmake").read_text()):
        yield f"cmake target bunchtrain::{target}"
    for option in re.findall(
        r"^(?:option|set)\((BT_\w+)", (root / "CMakeLists.txt").read_text(), re.MULTILINE
    ):
        yield f"cmake option {option}"


def _python() -> Iterator[str]:
    for package in ("bunchtrain", "bunchtrain.report", "bunchtrain.yoda"):
        module = importlib.import_module(package)
        for name in module.__all__:
            yield from python_item(f"python {package}.{name}", getattr(module, name))


def python_item(name: str, item: Any) -> Iterator[str]:
    if inspect.isfunction(item) and (item.__doc__ or "").startswith("Internal"):
        return
    yield name
    if inspect.isfunction(item):
        yield from _parameters(name, item)
    elif inspect.isclass(item):
        ours = [
            base for base in item.__mro__ if base.__module__.split(".")[0] == item.__module__.split(".")[0]
        ]
        for base in item.__bases__:
            if base is not object and not base.__name__.startswith("_"):
                yield f"{name} is a {base.__name__}"
        for base in ours:
            for key, member in vars(base).items():
                if key == "__init__" or not key.startswith("_"):
                    yield from python_item(f"{name}.{key}", getattr(member, "__func__", member))
            yield from (f"{name}.{key}" for key in _attributes(base) if not key.startswith("_"))


def _parameters(name: str, function: Any) -> Iterator[str]:
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        positional = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
        if parameter.name not in ("self", "cls"):
            where = f"argument {place}" if positional else "keyword"
            yield f"{name} {where}: {parameter.replace(annotation=parameter.empty)}"


def _attributes(kind: type) -> Iterator[str]:
    yield from inspect.get_annotations(kind)
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(kind)))):
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and ast.unparse(node.value) == "self"
        ):
            yield node.attr
