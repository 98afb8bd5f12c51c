"""Draws the CPU time of each module."""

import numpy as np
from matplotlib.figure import Figure

from bunchtrain.report._runs import Run
from bunchtrain.report._style import COLOURS, plain

MOST_MODULES = 15


def _seconds_per_event(runs: list[Run]) -> tuple[list[str], dict[int, dict[str, float]]]:
    """The rows, slowest first, and their times by the number of the run."""
    seconds = {
        number: {label: each["cpu_s"] / max(run.summary["events"], 1) for label, each in run.modules.items()}
        for number, run in enumerate(runs)
        if run.modules
    }
    labels = list(dict.fromkeys(label for times in seconds.values() for label in times))
    labels.sort(key=lambda label: -max(times.get(label, 0) for times in seconds.values()))
    if len(labels) <= MOST_MODULES + 1:
        return labels, seconds
    rest = f"{len(labels) - MOST_MODULES} others"
    for times in seconds.values():
        times[rest] = sum(times.pop(label, 0) for label in labels[MOST_MODULES:])
    return [*labels[:MOST_MODULES], rest], seconds


def draw_timing(runs: list[Run]) -> Figure:
    """Per event of the source, so that a run's bars add up to its cost even behind filters."""
    labels, seconds = _seconds_per_event(runs)
    longest = max(max(times.values()) for times in seconds.values())
    unit, scale = ("s", 1) if longest >= 1 else ("ms", 1e3) if longest >= 1e-3 else ("us", 1e6)

    figure = Figure(figsize=(9, 1 + len(labels) * (0.1 + 0.19 * len(seconds))), layout="constrained")
    axes = figure.subplots()
    height = 0.8 / len(seconds)
    bars = []
    for place, (number, times) in enumerate(seconds.items()):
        lengths = [scale * times.get(label, 0) for label in labels]
        rows = np.arange(len(labels)) - 0.4 + (place + 0.5) * height
        bars.append(axes.barh(rows, lengths, height, color=COLOURS[number]))
        total = sum(times.values()) or 1
        texts = [f"{scale * times[m]:.3g} ({times[m] / total:.0%})" if m in times else "" for m in labels]
        axes.bar_label(bars[-1], texts, padding=3, fontsize="small")
    axes.set_yticks(range(len(labels)), [plain(label) for label in labels])
    axes.tick_params(axis="y", which="both", length=0)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.set_xlim(0, 1.2 * scale * longest or 1)
    axes.set_xlabel(f"CPU time per event [{unit}]")
    if len(seconds) > 1:
        figure.legend(
            [bar[0] for bar in bars],
            [plain(runs[number].label) for number in seconds],
            loc="outside right upper",
        )
    return figure
