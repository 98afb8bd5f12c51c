"""Modules that Python provides. Each stands in a job's "modules" in place of a module's keys."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from bunchtrain._errors import InputError
from bunchtrain._products import Batch, Product

Names: TypeAlias = str | Iterable[str]
Result = TypeVar("Result")


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class _Function(Generic[Result]):
    def __init__(
        self, function: Callable[[Batch], Result], products: Names = (), *, input: Names = ()
    ) -> None:
        if not callable(function):
            raise TypeError(f"{type(self).__name__} needs a function, not {function!r}")
        self.function = function
        self._keys = {
            "type": "PythonFilter" if isinstance(self, Filter) else "PythonAnalyser",
            "function": getattr(function, "__qualname__", type(function).__qualname__),
            "products": listed(products),
            "input": listed(input) or None,
        }


class Filter(_Function[ArrayLike]):
    """Keeps the events for which the function gives True. Modules that name it as `input` see only those.

    Args:
        function: Gets a `Batch`, and returns a bool for each event. Batches come in any order.
        products: Those that it gets, each a "label.product", "label" or "product". By default those of
            `input`, or else all, for the events that pass the filters before it.
        input: The modules that it follows.
    """


class Analyser(_Function[Mapping[str, ArrayLike] | None]):
    """Shows the function every batch, once and in event order.

    Args:
        function: Gets a `Batch`. It may return numbers or arrays by name, whose elements are summed exactly
            into the module's `results`. Those sums merge across shards and resumed runs.
        products: Those that it gets, each a "label.product", "label" or "product". By default those of
            `input`, or else all, for the events that pass every filter.
        input: The modules that it follows.
    """


class Arrays:
    """A source of the events that these products hold, numbered from 0: `Arrays(hits=hits, seeds=seeds)`."""

    def __init__(self, **products: Product) -> None:
        checksum = size = 0
        for name, product in sorted(products.items()):
            if not isinstance(product, Product):
                raise TypeError(f"{name} must be a Product, not {type(product).__name__}")
            if not name or "." in name or "/" in name:
                raise InputError(f"{name!r} cannot name a product")
            for column in product.values():
                checksum = zlib.crc32(column.data, checksum)
                size += column.nbytes
        events = {name: product.events for name, product in products.items()}
        if len(set(events.values())) != 1:
            raise InputError(f"Arrays needs products with the same number of events, not {events}")
        self.products = products
        self._keys: dict[str, Any] = {
            "type": "PythonArrays",
            "products": {name: product.type for name, product in products.items()},
            "events": max(events.values()),
            "bytes": size,
            "checksum": f"crc32:{checksum:08x}",
        }


PythonModule: TypeAlias = Filter | Analyser | Arrays
