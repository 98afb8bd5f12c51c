"""A figure of merit, written as a formula of a summary's entries."""

import ast
import difflib
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from bunchtrain._errors import InputError

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "log": math.log,
    "sqrt": math.sqrt,
}
_LONGEST = 1000


class Formula:
    """Arithmetic on `label.result`, `label.cpu_s` and top-level entries such as `events`. No code is run."""

    def __init__(self, text: str) -> None:
        if len(text) > _LONGEST:
            raise InputError(f"the figure is longer than the limit of {_LONGEST} characters")
        self._text = text
        try:
            self._tree = ast.parse(text.strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError) as error:
            raise InputError(f"the figure {text!r} is no formula: {error.args[0]}") from error

    def __call__(self, summary: Mapping[str, Any]) -> float:
        """NaN where the arithmetic fails. Raises InputError for a name that the summary lacks."""
        modules = {label: {**entry, **entry["results"]} for label, entry in summary["modules"].items()}
        try:
            return self._number(self._tree, {**summary, **modules, "modules": modules})
        except (ArithmeticError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            return math.nan

    def _number(self, node: ast.expr, names: Mapping[str, Any]) -> float:
        match node:
            case ast.Constant(int() | float() as value):
                return float(value)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._number(left, names), self._number(right, names))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._number(operand, names))
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                try:
                    return _FUNCTIONS[name](*(self._number(argument, names) for argument in arguments))
                except TypeError:
                    raise self._error(f"{name} has the wrong number of arguments") from None
        entry = self._entry(node, names)
        if entry is not None and not isinstance(entry, int | float):
            raise self._error(f"{ast.unparse(node)} is not a number")
        return math.nan if entry is None else float(entry)

    def _entry(self, node: ast.expr, names: Mapping[str, Any]) -> Any:
        match node:
            case ast.Name(key):
                holder, place = names, "the summary"
            case ast.Attribute(parent, key) | ast.Subscript(parent, ast.Constant(str() as key)):
                holder, place = self._entry(parent, names), ast.unparse(parent)
            case _:
                allowed = f"results, numbers, + - * / ** and {', '.join(_FUNCTIONS)}"
                raise self._error(f"{ast.unparse(node)} is not allowed; use {allowed}")
        known = holder if isinstance(holder, Mapping) else {}
        if key not in known:
            nearest = _nearest_path(key, known)
            raise self._error(f"{place} has no {key!r}" + (f"; did you mean {nearest!r}?" if nearest else ""))
        return known[key]

    def _error(self, cause: str) -> InputError:
        return InputError(f"the figure {self._text!r}: {cause}")


def _nearest_path(key: str, known: Mapping[str, Any]) -> str:
    """The shortest dotted path to the name that is most like `key`, at any depth."""

    def paths(holder: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
        for name, entry in holder.items():
            yield (name,)
            if isinstance(entry, Mapping):
                yield from ((name, *path) for path in paths(entry))

    def likeness(path: tuple[str, ...]) -> tuple[float, int]:
        return difflib.SequenceMatcher(None, key, path[-1]).ratio(), -len(path)

    return ".".join(max(paths(known), key=likeness, default=()))
