"""Draws a plot: its curves and data above, and their ratio below."""

from typing import Any

import mplhep
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator, NullFormatter, NullLocator

from bunchtrain.report._curves import Curve, Plot, Vector
from bunchtrain.report._style import COLOURS, DATA_BAND, plain

LOG_SPAN = 200  # values that differ by more go on a logarithmic axis


def draw_plot(plot: Plot, labels: list[str]) -> Figure:
    reference, reference_name = _reference(plot, labels)
    figure = Figure(figsize=(14, 5.6) if plot.rows else (4.7, 4.3))
    # Fixed margins: a layout engine would draw each figure twice.
    margins: dict[str, Any] = {"left": 0.165, "right": 0.96, "top": 0.95, "bottom": 0.12, "hspace": 0.07}
    if plot.rows:
        margins |= {"left": 0.055, "right": 0.99, "bottom": 0.22}
    if reference is None:
        main = lowest = figure.subplots(gridspec_kw=margins)
    else:
        main, lowest = figure.subplots(2, sharex=True, height_ratios=[2.6, 1], gridspec_kw=margins)
        _draw_ratios(lowest, plot, reference, reference_name)

    legend = {}
    if plot.data is not None:
        _draw_points(main, plot.data, "black", bars=not plot.rows)
        legend[-1] = Line2D([], [], color="black", marker="o", markersize=3, linestyle="", label="Data")
    for number, curve in plot.curves.items():
        _draw_curve(main, plot, curve, number)
        label = plain(labels[number]) + (_moments(curve) if _is_pull(plot) else "")
        legend[number] = Line2D([], [], color=COLOURS[number], label=label)
    if _is_pull(plot):
        legend[-2] = _draw_unit_gaussian(main, next(iter(plot.curves.values())))
    if len(legend) == len(labels) == 1:
        legend.clear()
    _scale_y(main, plot, len(legend))
    _scale_x(lowest, plot)
    if legend:
        main.legend(legend.values(), [str(line.get_label()) for line in legend.values()], loc="upper right")

    main.set_ylabel(plain(plot.y_label))
    lowest.set_xlabel(plain(plot.x_label))
    return figure


def _is_pull(plot: Plot) -> bool:
    return plot.counted and plot.name.startswith("pull")


def _is_rate(plot: Plot) -> bool:
    return not plot.counted and ("efficiency" in plot.name or "_rate" in plot.name)


def _is_peak(plot: Plot) -> bool:
    """A mass peak, a residual or a shower's profile, whose shape a logarithmic axis would hide."""
    values = np.nan_to_num(next(iter(plot.curves.values())).values)
    return (
        plot.data is None and not plot.rows and values.size > 0 and int(values.argmax()) > 0.1 * values.size
    )


def _reference(plot: Plot, labels: list[str]) -> tuple[Curve | None, str]:
    """What the ratios divide by: the data, or else the first run."""
    first, *others = plot.curves.items()
    if plot.data is not None and any(curve.shares_bins_with(plot.data) for curve in plot.curves.values()):
        return plot.data, "data"
    if any(curve.shares_bins_with(first[1]) for _, curve in others):
        return first[1], labels[first[0]] if len(labels[first[0]]) <= 8 else "first"
    return None, ""


def _draw_points(axes: Axes, curve: Curve, colour: Any, bars: bool, shift: float = 0) -> None:
    half_widths = np.diff(curve.edges) / 2 if bars else None
    axes.errorbar(
        curve.centres + shift, curve.values, curve.errors, half_widths, "o", color=colour, ms=2.5, lw=0.9
    )


def _draw_band(axes: Axes, edges: Vector, low: Vector, high: Vector, colour: Any, alpha: float) -> None:
    low, high = np.repeat(low, 2), np.repeat(high, 2)
    axes.fill_between(np.repeat(edges, 2)[1:-1], low, high, color=colour, alpha=alpha, lw=0, zorder=0.5)


def _draw_curve(axes: Axes, plot: Plot, curve: Curve, number: int) -> None:
    colour = COLOURS[number]
    if curve.is_empty:
        return
    if plot.rows:
        _draw_points(axes, curve, colour, bars=False, shift=0.45 * (number + 1) / (max(plot.curves) + 2))
    elif _is_rate(plot):
        _draw_points(axes, curve, colour, bars=True)
    else:
        mplhep.histplot(curve.values, curve.edges, yerr=False, edges=False, color=colour, ax=axes, lw=1.3)
        axes.vlines(curve.centres, curve.values - curve.errors, curve.values + curve.errors, [colour], lw=0.8)
    if curve.envelope is not None:
        _draw_band(axes, curve.edges, *curve.envelope, colour, 0.25)


def _draw_ratios(axes: Axes, plot: Plot, reference: Curve, name: str) -> None:
    unit = reference.over(reference.values)
    _draw_band(axes, unit.edges, 1 - unit.errors, 1 + unit.errors, DATA_BAND, 1)
    axes.axhline(1, color="0.3", lw=0.7)
    distances = [np.zeros(1)]
    for number, curve in plot.curves.items():
        if curve is not reference and curve.shares_bins_with(reference):
            ratio = curve.in_bins_of(reference).over(reference.values)
            _draw_curve(axes, plot, ratio, number)
            distances.append(np.abs(ratio.values[np.isfinite(ratio.values)] - 1))
    # A few wild bins in a tail must not flatten the rest.
    reach = float(np.clip(1.4 * np.quantile(np.concatenate(distances), 0.9), 0.02, 1))
    reach = max(reach, 0.25) if reference is plot.data else reach
    axes.set_ylim(1 - reach, 1 + reach)
    axes.yaxis.set_major_locator(MaxNLocator(4, prune="both"))
    axes.set_ylabel(plain(f"Ratio to {name}"), loc="center", fontsize="small")


def _moments(curve: Curve) -> str:
    weights = np.nan_to_num(curve.values) * np.diff(curve.edges)
    if weights.sum() <= 0:
        return ""
    mean = np.average(curve.centres, weights=weights)
    variance = np.average((curve.centres - mean) ** 2, weights=weights)
    return f": mean {mean:.2f}, width {np.sqrt(abs(variance)):.2f}"


def _draw_unit_gaussian(axes: Axes, curve: Curve) -> Line2D:
    x = np.linspace(curve.edges[0], curve.edges[-1], 120)
    area = np.nansum(curve.values * np.diff(curve.edges))
    height = area * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    return axes.plot(x, height, color="0.3", linestyle="--", lw=0.9, label="Unit Gaussian")[0]


def _scale_y(axes: Axes, plot: Plot, legend_rows: int) -> None:
    """Leaves the top free for the legend."""
    curves = [*plot.curves.values(), *([plot.data] if plot.data else [])]
    values = np.concatenate([curve.values for curve in curves])
    positive = values[values > 0]
    free = min(0.06 + legend_rows * (0.085 if len(axes.figure.axes) > 1 else 0.06), 0.6)
    # Negative weights can leave a bin in a tail just below 0.
    floor = positive.max(initial=0) / LOG_SPAN
    signed = ((plot.data.values if plot.data else values) < -floor).any()
    if (positive < floor).any() and not signed and not _is_peak(plot) and not _is_rate(plot):
        low, high = np.log10(positive.min() / 2), np.log10(positive.max())
        axes.set_yscale("log")
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set_ylim(10**low, 10 ** (low + (high - low) / (1 - free)))
    else:
        low, high = axes.get_ylim()
        if not (values < 0).any():
            low = max(low, -0.03 * high) if _is_rate(plot) else 0  # rates of 0 stay visible
        axes.set_ylim(low, low + (high - low) / (1 - free))
        axes.ticklabel_format(axis="y", scilimits=(-3, 4), useMathText=True)


def _scale_x(axes: Axes, plot: Plot) -> None:
    curves = [*plot.curves.values(), *([plot.data] if plot.data else [])]
    if plot.rows:
        axes.set_xticks(curves[0].centres, [plain(row) for row in plot.rows], rotation=90)
        axes.xaxis.set_minor_locator(FixedLocator([]))
        axes.set_xlim(-0.7, len(plot.rows) - 0.3)
        return
    # The range of the bins that hold something.
    spans = []
    for curve in curves:
        filled = np.flatnonzero(np.isfinite(curve.values) & ((curve.values != 0) | (not plot.counted)))
        if filled.size > 0 and not _is_pull(plot):
            spans.append((curve.edges[filled[0]], curve.edges[filled[-1] + 1]))
    spans = spans or [(curves[0].edges[0], curves[0].edges[-1])]
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    widths = np.diff(curves[0].edges)
    if low > 0 and high >= 50 * low and widths[-1] > 10 * widths[0]:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    elif low == curves[0].edges[0] == 0 and high >= 100 * widths[0] and widths[-1] > 10 * widths[0]:
        # Such as a spectrum of pT: logarithmic but for the first bin.
        axes.set_xscale("symlog", linthresh=widths[0], linscale=0.3, subs=range(2, 10))
        decades = 10 ** np.arange(np.ceil(np.log10(widths[0])), np.log10(high) + 1e-9)
        axes.set_xticks([0, *decades], [f"{tick:g}" for tick in (0, *decades)])
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
    axes.set_xlim(low, high)
