"""One self-contained HTML page for one run, or for several overlaid. See docs/report.md."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from bunchtrain import InputError
from bunchtrain._files import write_whole
from bunchtrain._job import StrPath
from bunchtrain.report._page import page
from bunchtrain.report._runs import RUN_FILES, read_histograms, read_runs

__all__ = ["write"]


def write(
    runs: StrPath | Iterable[StrPath],
    out: StrPath | None = None,
    *,
    title: str | None = None,
    labels: Sequence[str] | None = None,
    data: StrPath | Iterable[StrPath] = (),
    event: int | None = None,
) -> Path:
    """Writes the page and returns its path. Raises InputError if a run cannot be read.

    Args:
        runs: Output folders of jobs, or YODA files of other programs.
        out: The page. By default it is `report.html` in the first folder, or else in the working folder.
        title: Its heading; by default the labels.
        labels: The runs' names in legends and tables; by default from their paths.
        data: YODA files of measurements, beside those that the runs hold under /REF.
        event: The number of the event to display; by default the first in each run's `events.h5`.
    """
    paths = _paths(runs)
    loaded = read_runs(paths, labels)
    measured = {path: each for run in reversed(loaded) for path, each in run.data.items()}
    data_files = _paths(data)
    for file in data_files:
        given = {path.removeprefix("/REF"): each for path, each in read_histograms(file).items()}
        if not any(path in run.histograms for run in loaded for path in given):
            raise InputError(f"{file}: none of its paths is that of a histogram of the runs")
        measured |= given
    if event is not None and not any(run.events_file for run in loaded):
        raise InputError(f"no run has an events.h5 from which to display event {event}")

    target = Path(out) if out is not None else next(filter(Path.is_dir, paths), Path()) / "report.html"
    inputs = [*paths, *data_files, *(path / name for path in paths for name in RUN_FILES)]
    if target.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{target}: it is an input, and the page would replace it")
    write_whole(target, page(title or ", ".join(run.label for run in loaded), loaded, measured, event))
    return target


def _paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]
