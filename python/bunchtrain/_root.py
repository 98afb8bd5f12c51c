"""ROOT files, through uproot."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bunchtrain._draft import StrPath
from bunchtrain._errors import InputError
from bunchtrain._files import draft_of
from bunchtrain._products import Batch
from bunchtrain._run import Batches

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
        file: Its path. Its folder is made if need be.
        events: Batches, for the RNTuple "events", whose fields are those of `Batch.to_awkward`.
        histograms: By path, as `Job.histograms` gives them. Each becomes a TH1D, with 0 in place of NaN.
    """
    import uproot

    if isinstance(events, Mapping | str) and not isinstance(events, Batch):
        raise TypeError(
            f"events must be a Batch or batches, not a {type(events).__name__}; histograms come third"
        )
    target = Path(file)
    if target.is_dir():
        raise InputError(f"{target}: it is a folder, and cannot become a ROOT file")
    with draft_of(target) as draft, draft.open("w+b") as stream, uproot.recreate(stream) as root:
        _write_events(root, [events] if isinstance(events, Batch) else events)
        for path, histogram in (histograms or {}).items():
            root[path.strip("/")] = _for_root(histogram)


def _write_events(root: Any, batches: Iterable[Batch]) -> None:
    clusters = _clusters(batches)
    first = next(clusters, None)
    if first is None and isinstance(batches, Batches):
        first = batches._empty_batch()
    if first is None:
        return
    table = root.mkrntuple("events", first.to_awkward())
    for product_name, product in first.items():
        for list_name, names in product.names.items():
            if names:
                root[f"names/{product_name.replace('.', '_')}_{list_name}"] = "\n".join(names)
    for cluster in clusters:
        table.extend(cluster.to_awkward())


def _for_root(histogram: Any) -> Any:
    """With its title where uproot looks for one, and without NaN, which would spoil ROOT's sums and axes."""
    if not hasattr(histogram, "view"):  # uproot takes the results of numpy.histogram too
        return histogram
    copy = histogram.copy()
    copy.title = next(filter(None, (getattr(histogram, key, "") for key in ("title", "label", "name"))), "")
    bins = np.asarray(copy.view(flow=True))
    bins[np.isnan(copy.values(flow=True))] = 0
    return copy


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
