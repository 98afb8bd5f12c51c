"""ROOT files, through uproot."""

import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bunchtrain._draft import StrPath
from bunchtrain._products import Batch

if TYPE_CHECKING:
    import hist

_CLUSTER_BYTES = 16 << 20


def write_root(
    file: StrPath,
    events: Batch | Iterable[Batch] = (),
    histograms: "Mapping[str, hist.Hist[Any]] | None" = None,
) -> None:
    """Writes a ROOT file, which takes its name only when it is whole.

    Args:
        file: Its path.
        events: Batches, for the RNTuple "events", whose fields are those of `Batch.to_awkward`.
        histograms: By path, as `Job.histograms` gives them. Each becomes a TH1D.
    """
    import uproot

    target = Path(file)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}")
    try:
        with partial.open("w+b") as stream, uproot.recreate(stream) as root:
            table = None
            for cluster in _clusters([events] if isinstance(events, Batch) else events):
                if table is None:
                    table = root.mkrntuple("events", cluster.to_awkward())
                else:
                    table.extend(cluster.to_awkward())
            for path, histogram in (histograms or {}).items():
                root[path.strip("/")] = histogram
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _clusters(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small batches would make a file that is slow to write and to read."""
    waiting: list[Batch] = []
    size = 0
    for batch in batches:
        waiting.append(batch)
        size += sum(column.nbytes for product in batch.values() for column in product.values())
        if size >= _CLUSTER_BYTES:
            yield Batch.join(waiting)
            waiting, size = [], 0
    if waiting:
        yield Batch.join(waiting)
