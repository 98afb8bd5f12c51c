"""Histograms as the curves that are drawn, and which of them share a plot."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import Self, TypeAlias

import hist
import numpy as np
from numpy.typing import NDArray

from bunchtrain._titles import axis_labels
from bunchtrain.report._runs import Histogram, Run

Vector: TypeAlias = NDArray[np.float64]

FEWEST_ROWS = 3  # single numbers that make a plot of rows


@dataclass(frozen=True)
class Curve:
    edges: Vector
    values: Vector  # NaN where a bin has none
    errors: Vector
    envelope: tuple[Vector, Vector] | None = None  # of the weight variations

    @property
    def centres(self) -> Vector:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def is_empty(self) -> bool:
        return not np.isfinite(self.values).any()

    def in_bins_of(self, other: "Curve") -> "Curve":
        """NaN in the bins that it lacks."""
        nearest = np.clip(np.searchsorted(self.edges, other.centres) - 1, 0, self.values.size - 1)
        close = partial(np.isclose, rtol=1e-6, atol=1e-12)  # Rivet prints seven digits
        same = close(self.edges[nearest], other.edges[:-1]) & close(self.edges[nearest + 1], other.edges[1:])

        def moved(values: Vector) -> Vector:
            return np.where(same, values[nearest], np.nan)

        envelope = self.envelope and (moved(self.envelope[0]), moved(self.envelope[1]))
        return Curve(other.edges, moved(self.values), moved(self.errors), envelope)

    def shares_bins_with(self, other: "Curve") -> bool:
        return not (self.is_empty or other.is_empty or self.in_bins_of(other).is_empty)

    def over(self, divisor: Vector | float) -> Self:
        divisor = np.where(divisor == 0, np.nan, divisor)
        envelope = self.envelope and (self.envelope[0] / divisor, self.envelope[1] / divisor)
        return replace(
            self, values=self.values / divisor, errors=self.errors / abs(divisor), envelope=envelope
        )


@dataclass
class Plot:
    """One histogram in all runs; or, if it has `rows`, several single numbers as its bins."""

    path: str
    title: str
    curves: dict[int, Curve]  # by the number of the run
    counted: bool = False  # sums of weights, not final values
    x_label: str = ""
    y_label: str = ""
    outside: dict[int, float] = field(default_factory=dict)  # share of the weight beyond the axis, by run
    data: Curve | None = None
    credit: str = ""
    rows: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_shape(self) -> bool:
        return not self.rows and any(curve.values.size > 1 for curve in self.curves.values())

    @property
    def subfolder(self) -> str:
        return "/".join(self.path.lstrip("/").split("/")[1:-1])

    @property
    def is_empty(self) -> bool:
        curves = self.curves.values()
        return self.data is None and all(c.is_empty or (self.counted and not c.values.any()) for c in curves)


def plots_by_folder(runs: list[Run], data: dict[str, Histogram]) -> dict[str, list[Plot]]:
    """By the first part of their paths: a module's label, or the name of a published analysis."""
    folders: dict[str, list[Plot]] = {}
    for path in dict.fromkeys(path for run in runs for path in run.histograms):
        folders.setdefault(path.lstrip("/").partition("/")[0], []).append(_plot(path, runs, data.get(path)))
    return {folder: list(_with_single_numbers_joined(folder, plots)) for folder, plots in folders.items()}


def _edges(histogram: Histogram) -> Vector:
    axis = histogram.axes[0]
    if not isinstance(axis, hist.axis.IntCategory):
        return np.array(axis.edges, dtype=float)
    points = np.array(list(axis), dtype=float)
    if points.size < 2:
        return np.append(points - 0.5, points + 0.5)
    middles = (points[:-1] + points[1:]) / 2
    return np.concatenate([[2 * points[0] - middles[0]], middles, [2 * points[-1] - middles[-1]]])


def _curve(histogram: Histogram, variations: list[Histogram]) -> Curve:
    values = np.where(np.isfinite(histogram.values()), histogram.values(), np.nan)
    errors = np.sqrt(np.abs(np.nan_to_num(np.asarray(histogram.variances()), posinf=0)))
    varied = np.array([values] + [each.values() for each in variations if each.shape == histogram.shape])
    envelope = (varied.min(axis=0), varied.max(axis=0)) if len(varied) > 1 else None
    return Curve(_edges(histogram), values, errors, envelope)


def _is_normalised(path: str, run: Run) -> bool:
    """True of the spectra that a job writes for a published analysis, and of all those of an LhcAnalysis."""
    folder = path.lstrip("/").partition("/")[0]
    normalises = folder not in run.modules or run.modules[folder]["type"] == "LhcAnalysis"
    return bool(run.modules) and normalises and run.histograms[path].values().size > 1


def _share_outside(histogram: Histogram) -> float:
    inside, total = (np.nansum(np.abs(histogram.values(flow=flow))) for flow in (False, True))
    return float(1 - inside / total) if 0 < total < np.inf else 0


def _plot(path: str, runs: list[Run], data: Histogram | None) -> Plot:
    holders = {number: run for number, run in enumerate(runs) if path in run.histograms}
    histograms = [run.histograms[path] for run in holders.values()]
    title = next((each.label for each in histograms if each.label), path.rpartition("/")[2])
    curves = {n: _curve(run.histograms[path], run.variations.get(path, [])) for n, run in holders.items()}
    plot = Plot(path, title, curves, counted=all(each.metadata["kind"] == "histogram" for each in histograms))
    if data is not None:
        plot.data, plot.credit = _curve(data, []), data.label or ""
    plot.y_label, plot.x_label = axis_labels(title, plot.counted)
    if not plot.counted and not plot.y_label and any(_is_normalised(path, run) for run in holders.values()):
        plot.y_label = "1/N dN/dx"
    if plot.counted:
        unweighted = all(np.array_equal(each.values(), np.asarray(each.variances())) for each in histograms)
        plot.y_label = plot.y_label or ("Entries" if unweighted else "Sum of weights")
        plot.outside = {number: _share_outside(run.histograms[path]) for number, run in holders.items()}
        widths = {number: np.diff(curve.edges) for number, curve in curves.items()}
        if data is not None or not all(np.allclose(each, each[:1], 1e-4, 0) for each in widths.values()):
            plot.y_label += " / bin width"
            plot.curves = {number: curve.over(widths[number]) for number, curve in plot.curves.items()}
        events = {number: run.summary.get("events") for number, run in holders.items()}
        if data is None and all(events.values()) and len(set(events.values())) > 1:
            plot.y_label += " / event"
            plot.curves = {n: curve.over(runs[n].summary["events"]) for n, curve in plot.curves.items()}
    return plot


def _with_single_numbers_joined(folder: str, plots: list[Plot]) -> Iterator[Plot]:
    singles = [plot for plot in plots if all(curve.values.size == 1 for curve in plot.curves.values())]
    if len(singles) < FEWEST_ROWS:
        yield from plots
        return
    joined = {plot.path for plot in singles}
    yield from (plot for plot in plots if plot.path not in joined)

    def column(curves: list[Curve | None]) -> Curve:
        pairs = [(c.values[0], c.errors[0]) if c and c.values.size == 1 else (np.nan, 0) for c in curves]
        values, errors = np.array(pairs).T
        return Curve(np.arange(len(curves) + 1, dtype=float) - 0.5, values, errors)

    words = zip(*(plot.title.split(" ")[:-1] for plot in singles), strict=False)
    shared = " ".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, words))
    title = shared.removesuffix(" of") or folder
    numbers = sorted({number for plot in singles for number in plot.curves})
    data = column([plot.data for plot in singles])
    yield Plot(
        f"/{folder}",
        title,
        {number: column([plot.curves.get(number) for plot in singles]) for number in numbers},
        y_label=title,
        data=None if data.is_empty else data,
        credit="; ".join(dict.fromkeys(plot.credit for plot in singles if plot.credit)),
        rows=[plot.title.removeprefix(shared).strip() for plot in singles],
    )
