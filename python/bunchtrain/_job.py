"""Jobs: assembling, running and merging them."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import _bunchtrain

StrPath: TypeAlias = str | os.PathLike[str]
Layer: TypeAlias = StrPath | Mapping[str, Any]


def _apply(document: _bunchtrain.Document, layer: Layer) -> None:
    document.apply_overlay(json.dumps(layer) if isinstance(layer, Mapping) else os.fspath(layer))


def _set(document: _bunchtrain.Document, settings: Mapping[str, Any]) -> None:
    for key, value in settings.items():
        document.apply_setting(f"{key}={json.dumps(value)}", key)


class Job:
    """A checked configuration. It never changes, can be pickled, and can be run any number of times.

    Args:
        job: A file, the name of a shipped job, or a dict.
        overlays: More of those, applied in order.
        settings: Values by dotted key, as `--set` takes them: `{"modules.shower.alpha_s": 0.12}`.
        **keys: Top-level keys, such as `events`, `seed`, `threads`, `backend`, `digest` or `shard="0/4"`.
    """

    def __init__(
        self,
        job: Layer,
        overlays: Iterable[Layer] = (),
        settings: Mapping[str, Any] | None = None,
        **keys: Any,
    ) -> None:
        self._document = _bunchtrain.Document()
        for layer in (job, *overlays):
            _apply(self._document, layer)
        _set(self._document, {**(settings or {}), **keys})
        self._resolved = self._document.resolved()

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.config,)

    @property
    def config(self) -> dict[str, Any]:
        """The job with every default, and with absolute paths."""
        config: dict[str, Any] = json.loads(self._resolved)
        return config

    def replace(
        self, overlays: Iterable[Layer] = (), settings: Mapping[str, Any] | None = None, **keys: Any
    ) -> "Job":
        """This job with further overlays, settings and top-level keys."""
        return Job(self.config, overlays, settings, **keys)

    def run(
        self,
        out: StrPath | None = None,
        *,
        resume: bool = False,
        progress: Callable[[int, int | None], object] | None = None,
        **keys: Any,
    ) -> dict[str, Any]:
        """Runs the events and returns what `summary.json` holds.

        Args:
            out: The output folder. Without one, no file is written.
            resume: Goes on from what `out` holds.
            progress: Gets the events done and their total, about ten times a second.
            **keys: Top-level keys for this run, such as `shard="0/4"`.
        """
        document = self._document.copy()
        _set(document, keys)
        summary: dict[str, Any] = json.loads(
            document.run(os.fspath(out or ""), resume, progress, warnings.warn)
        )
        return summary


def merge(folders: Iterable[StrPath], out: StrPath) -> dict[str, Any]:
    """Joins the output folders of a job's shards into `out`, and returns the summary."""
    summary: dict[str, Any] = json.loads(
        _bunchtrain.merge([os.fspath(folder) for folder in folders], os.fspath(out))
    )
    return summary
