"""The page's tables: one column for each run."""

import json
from collections.abc import Iterator
from typing import Any

from bunchtrain.report._html import Markup, folded, table, tag
from bunchtrain.report._runs import Run

OVERVIEW = [
    "events",
    "failed_events",
    "backend",
    "instruction_set",
    "threads",
    "batch_size",
    "init_s",
    "wall_s",
    "cpu_s",
    "version",
    "digest",
]


def overview(runs: list[Run]) -> Markup:
    """One row for each run, unlike the other tables."""
    keys = [key for key in OVERVIEW if any(key in run.summary for run in runs)]
    rows = ([run.label, *(_cell(run.summary.get(key, "")) for key in keys)] for run in runs)
    return table(["run", *keys], rows)


def alerts(runs: list[Run]) -> Iterator[Markup]:
    for run in runs:
        if run.summary.get("complete") is False:
            yield tag("p", f"{run.label}: interrupted after {run.summary['events']:,} events", class_="alert")
        for label, module in run.modules.items():
            for text, count in _leaves(module.get("warnings", {})):
                yield tag("p", f"{run.label}, {label} ({count}x): {text}", class_="alert")


def results(runs: list[Run], label: str) -> Markup:
    """A module's plain figures, with the nested ones folded away. Empty if it has none."""
    columns = [run.modules.get(label, {}).get("results", {}) for run in runs]
    plain = [{key: each for key, each in c.items() if not isinstance(each, dict | list)} for c in columns]
    nested = [dict(_leaves({k: v for k, v in c.items() if isinstance(v, dict | list)})) for c in columns]
    parts = [_compared(label, runs, plain)] if any(plain) else []
    parts += [folded(f"More of {label}", _compared(label, runs, nested))] if any(nested) else []
    return tag("div", *parts, class_="results") if parts else Markup()


def configuration(runs: list[Run]) -> Iterator[Markup]:
    columns = [dict(_leaves(run.config)) for run in runs]
    differing = {key for c in columns for key in c if any(other.get(key) != c[key] for other in columns)}
    if differing:
        exact = [
            {key: json.dumps(c[key], ensure_ascii=False) for key in c if key in differing} for c in columns
        ]
        yield _compared("keys that differ", runs, exact)
    for run in runs:
        text = json.dumps(run.config, indent=2, ensure_ascii=False)
        yield folded(f"All keys of {run.label}", tag("pre", text))


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and any(isinstance(element, dict) for element in value):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _leaves(member, f"{path}.{key}" if path else str(key))
    else:
        yield path, value


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(f"[{_cell(each)}]" if isinstance(each, list) else _cell(each) for each in value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return json.dumps(value, ensure_ascii=False)
    return f"{value:,.0f}" if isinstance(value, float) and 1e5 <= abs(value) < 1e15 else _number(value)


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.5g}"


def _compared(corner: str, runs: list[Run], columns: list[dict[str, Any]]) -> Markup:
    keys = dict.fromkeys(key for column in columns for key in column)
    rows = ([key, *(_cell(column.get(key, "")) for column in columns)] for key in keys)
    return table([corner, *(run.label for run in runs)], rows)
