"""What a report reads of each run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import hist

from bunchtrain import InputError, yoda

Histogram: TypeAlias = hist.Hist[Any]

MOST_RUNS = 10  # the colours that can be told apart
SUMMARY_FORMAT = 1
RUN_FILES = ("summary.json", "config.json", "histograms.yoda", "events.h5")


@dataclass
class Run:
    """Of a bare YODA file, only the histograms are known."""

    label: str
    summary: dict[str, Any] = field(default_factory=dict)
    config: dict[str, Any] = field(default_factory=dict)
    events_file: Path | None = None
    histograms: dict[str, Histogram] = field(default_factory=dict)
    # These two are keyed by the path of the histogram that they belong to.
    variations: dict[str, list[Histogram]] = field(default_factory=dict)
    data: dict[str, Histogram] = field(default_factory=dict)

    @property
    def modules(self) -> dict[str, Any]:
        modules: dict[str, Any] = self.summary.get("modules", {})
        return modules


def read_runs(paths: list[Path], labels: Sequence[str] | None) -> list[Run]:
    if not 1 <= len(paths) <= MOST_RUNS:
        raise InputError(f"a report takes from 1 to {MOST_RUNS} runs, not {len(paths)}")
    if labels and len(labels) != len(paths):
        raise InputError(f"{len(paths)} runs need as many labels, not {len(labels)}")
    names = [path.resolve().name.removesuffix(".gz").removesuffix(".yoda") for path in paths]
    if len(set(names)) < len(names):
        names = [str(path) for path in paths]
    return [_read_run(path, label) for path, label in zip(paths, labels or names, strict=True)]


def read_histograms(file: Path) -> dict[str, Histogram]:
    try:
        return yoda.read(file)
    except OSError as error:
        raise InputError(f"{file}: cannot read it: {error.strerror}") from error
    except ValueError as error:
        raise InputError(str(error)) from error


def _read_run(path: Path, label: str) -> Run:
    run = Run(label)
    if path.is_dir():
        if not (path / "summary.json").exists():
            raise InputError(f"{path}: no finished job is here; summary.json is missing")
        run.summary = _read_summary(path / "summary.json")
        run.config = _read_object(path / "config.json")
        run.events_file = path / "events.h5" if (path / "events.h5").is_file() else None
        if not (path / "histograms.yoda").exists():
            return run
    for name, histogram in read_histograms(path).items():
        if name.startswith("/REF/"):
            run.data[name.removeprefix("/REF")] = histogram
        elif name.endswith("]") and "[" in name:
            run.variations.setdefault(name.partition("[")[0], []).append(histogram)
        elif not name.startswith(("/RAW/", "/_")) and "/_" not in name[1:]:  # Rivet's working copies
            run.histograms[name] = histogram
    return run


def _read_object(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(f"{file}: cannot read it: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not the JSON that a job writes: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"{file}: expected a JSON object")
    return content


def _read_summary(file: Path) -> dict[str, Any]:
    summary = _read_object(file)
    if summary.get("format") != SUMMARY_FORMAT:
        raise InputError(f"{file}: it has format {summary.get('format')}, and we read {SUMMARY_FORMAT}")

    def expect(entry: Any, place: str, **types: type | tuple[type, ...]) -> None:
        for key, wanted in types.items():
            if not isinstance(entry, dict) or not isinstance(entry.get(key), wanted):
                raise InputError(f"{file}: {place}{key} is missing, or of the wrong type")

    expect(summary, "", events=int, modules=dict)
    for label, module in summary["modules"].items():
        expect(module, f"modules.{label}.", type=str, cpu_s=(int, float), results=dict)
    return summary
