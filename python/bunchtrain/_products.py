"""Products and batches, as NumPy views of the job's own columns."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

import _bunchtrain
from bunchtrain._columns import completed, flattened, is_awkward, table_of, unknown
from bunchtrain._errors import InputError

if TYPE_CHECKING:
    import awkward as ak


class Product(Mapping[str, NDArray[Any]]):
    """Columns of equal length, with `offsets` that say which rows belong to which event.

    `product["px"]` and `product.px` are read-only views, which stay valid as long as they are held. A list
    for each row, such as a track's hits, has the columns "hits/offsets" and "hits/hit".

    Args:
        type: Such as "Particles", "Hits" or "Seeds".
        columns: Arrays by name, or an Awkward array as `to_awkward` makes it. They are copied. A number fills
            its column. Without "offsets" the rows are one event.
        names: Lists of text that are the same in all events, such as the names of weights.
        plugins: Libraries that bring further types.
    """

    __slots__ = ("_columns", "_native", "_plugins")
    _plugins: list[str]

    def __init__(
        self,
        type: str,
        columns: "Mapping[str, Any] | ak.Array",
        *,
        names: Mapping[str, Sequence[str]] | None = None,
        plugins: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        libraries = [os.fspath(plugin) for plugin in plugins]
        empty = self._of(_bunchtrain.Product.empty(type, libraries))
        if not is_awkward(columns) and not isinstance(columns, Mapping):
            raise TypeError("the columns must be a mapping of arrays, or an Awkward array")
        for name in (names or {}).keys() - empty.names.keys():
            raise InputError(f"{type}: {unknown('list of names', name, list(empty.names))}")
        arrays = completed(type, dict(empty), flattened(columns) if is_awkward(columns) else columns)
        self._hold(empty._native.filled(arrays, {**empty.names, **(names or {})}), libraries)

    def _hold(self, native: _bunchtrain.Product, plugins: list[str]) -> None:
        self._native, self._columns, self._plugins = native, native.columns(), plugins

    @classmethod
    def _of(cls, native: _bunchtrain.Product, plugins: list[str] | None = None) -> Self:
        product = cls.__new__(cls)
        product._hold(native, plugins or [])
        return product

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.type, dict(self), self.names, self._plugins)

    @property
    def type(self) -> str:
        """Such as "Particles"."""
        return self._native.type

    @property
    def events(self) -> int:
        """How many there are."""
        return self._native.events

    @property
    def units(self) -> dict[str, str]:
        """Each column's; empty for a pure number."""
        return self._columns.units()

    @property
    def names(self) -> dict[str, list[str]]:
        """Lists of text that are the same in all events, such as the names of weights."""
        return self._native.names()

    def __getitem__(self, column: str) -> NDArray[Any]:
        try:
            return self._columns.view(column, True)
        except (KeyError, TypeError):
            raise KeyError(f"{self.type}: {unknown('column', column, list(self))}") from None

    def __getattr__(self, column: str) -> NDArray[Any]:
        if column.startswith("_"):
            raise AttributeError(column)
        try:
            return self[column]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.units)

    def __len__(self) -> int:
        return len(self.units)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Product):
            return NotImplemented
        return (self.type, self.names) == (other.type, other.names) and all(
            np.array_equal(self[column], other[column], equal_nan=True) for column in self
        )

    def __repr__(self) -> str:
        return f"<{self.type}: {self.offsets[-1]} rows in {self.events} events>"

    def to_awkward(self) -> "ak.Array":
        """A list of records for each event, in the same memory."""
        import awkward as ak

        tables: dict[str, dict[str, Any]] = {}
        for path in self:
            view = self._columns.view(path, False)  # few of them will be read
            tables.setdefault(table_of(path), {})[path.removeprefix(table_of(path))] = view

        def lists_of(table: dict[str, Any], nested: dict[str, Any]) -> Any:
            offsets = table.pop("offsets")
            fields = {name: ak.contents.NumpyArray(values) for name, values in table.items()} | nested
            rows = ak.contents.RecordArray(list(fields.values()), list(fields), length=int(offsets[-1]))
            return ak.contents.ListOffsetArray(ak.index.Index32(offsets), rows)

        first = tables.pop("")
        return ak.Array(lists_of(first, {name[:-1]: lists_of(table, {}) for name, table in tables.items()}))


def _unpickled(
    type: str, columns: dict[str, Any], names: dict[str, list[str]], plugins: list[str]
) -> Product:
    return Product._of(_bunchtrain.Product.empty(type, plugins).filled(columns, names), plugins)


class Batch(Mapping[str, Product]):
    """The products of some events, by "label.product".

    "label" or "product" alone will do if it is unique, and "tracks" means "tracks.tracks" if there is one.
    """

    __slots__ = ("_natives", "_plugins", "event_numbers")

    def __init__(
        self, event_numbers: NDArray[np.uint64], natives: dict[str, _bunchtrain.Product], plugins: list[str]
    ) -> None:
        """Internal: jobs make batches."""
        self.event_numbers = event_numbers
        self._natives = natives
        self._plugins = plugins

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_batch, (self.event_numbers, dict(self), self._plugins)

    @staticmethod
    def join(batches: Iterable["Batch"]) -> "Batch":
        """One batch with copies of all their events."""
        parts = list(batches)
        if not parts:
            return Batch(np.empty(0, np.uint64), {}, [])
        if any(part.keys() != parts[0].keys() for part in parts):
            raise InputError("cannot join batches that hold different products")
        joined = {
            name: _bunchtrain.Product.joined([part._natives[name] for part in parts]) for name in parts[0]
        }
        return Batch(np.concatenate([part.event_numbers for part in parts]), joined, parts[0]._plugins)

    @property
    def events(self) -> int:
        """How many there are."""
        return len(self.event_numbers)

    def __getitem__(self, name: str) -> Product:
        if name not in self._natives:
            meant = [full for full in self._natives if name in full.split(".")]
            if f"{name}.{name}" in meant:
                meant = [f"{name}.{name}"]
            if len(meant) > 1:
                raise KeyError(f"{name!r} could mean {' or '.join(map(repr, meant))}")
            if not meant:
                raise KeyError(unknown("product", name, list(self)))
            name = meant[0]
        return Product._of(self._natives[name], self._plugins)

    def __iter__(self) -> Iterator[str]:
        return iter(self._natives)

    def __len__(self) -> int:
        return len(self._natives)

    def __repr__(self) -> str:
        return f"<Batch of {self.events} events: {', '.join(self)}>"

    def to_awkward(self) -> "ak.Array":
        """A record for each event, in the same memory: `event_number`, and products as "label_product"."""
        import awkward as ak

        fields = {name.replace(".", "_"): product.to_awkward() for name, product in self.items()}
        return ak.Array({"event_number": self.event_numbers, **fields})


def _unpickled_batch(numbers: NDArray[np.uint64], products: dict[str, Product], plugins: list[str]) -> Batch:
    return Batch(numbers, {name: product._native for name, product in products.items()}, plugins)
