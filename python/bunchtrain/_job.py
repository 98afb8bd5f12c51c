"""Jobs: assembling, running and merging them."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import _bunchtrain
from bunchtrain._draft import Draft, Layer, StrPath, layers
from bunchtrain._modules import Names, PythonModule, listed
from bunchtrain._products import Batch
from bunchtrain._run import Batches, Progress, Run, stopped_by_ctrl_c

if TYPE_CHECKING:
    import hist

__all__ = ["Job", "Layer", "StrPath", "merge"]


class Job:
    """A checked configuration. It never changes, can be pickled, and can be run any number of times.

    Args:
        job: A file, the name of a shipped job, or a dict.
        overlays: More of those, applied in order.
        settings: Values by dotted key, as `--set` takes them: `{"modules.shower.alpha_s": 0.12}`.
        **keys: Top-level keys, such as `events`, `seed`, `threads`, `backend`, `shard="0/4"` or `modules`.
            A value in `modules` may be a `Filter`, an `Analyser` or `Arrays`.
    """

    def __init__(
        self,
        job: Layer,
        overlays: Layer | Iterable[Layer] = (),
        settings: Mapping[str, Any] | None = None,
        **keys: Any,
    ) -> None:
        self._adopt(Draft().changed([job, *layers(overlays)], {**(settings or {}), **keys}))

    def _adopt(self, draft: Draft) -> None:
        self._resolved, self._filters = draft.document.check()
        self._own_draft, self._folder = draft, Path.cwd()

    @property
    def _draft(self) -> Draft:
        """As given, so that errors name their lines, unless its relative paths no longer hold."""
        return self._own_draft if Path.cwd() == self._folder else Draft.of(*self.__getstate__())

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, PythonModule]]:
        return self.config, self._own_draft.python_modules

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, PythonModule]]) -> None:
        self._adopt(Draft.of(*state))

    def __repr__(self) -> str:
        return f"<Job of {', '.join(self.config['modules'])}>"

    @property
    def config(self) -> dict[str, Any]:
        """The job with every default, and with absolute paths."""
        config: dict[str, Any] = json.loads(self._resolved)
        return config

    def graph(self) -> str:
        """Builds the modules, and says what each reads, writes and follows."""
        return self._draft.document.graph()

    def replace(
        self, overlays: Layer | Iterable[Layer] = (), settings: Mapping[str, Any] | None = None, **keys: Any
    ) -> "Job":
        """This job with further overlays, settings and top-level keys."""
        job = Job.__new__(Job)
        job._adopt(self._draft.changed(overlays, {**(settings or {}), **keys}))
        return job

    def run(
        self,
        out: StrPath | None = None,
        *,
        resume: bool = False,
        progress: Progress | None = None,
        **keys: Any,
    ) -> dict[str, Any]:
        """Runs the events and returns what `summary.json` holds.

        Ctrl-C writes the files with the events so far, and then raises KeyboardInterrupt.

        Args:
            out: The output folder. Without one, no file is written.
            resume: Goes on from what `out` holds.
            progress: Gets the events done and their total, about ten times a second.
            **keys: Top-level keys for this run, such as `shard="0/4"`.
        """
        run = Run(self._draft.changed((), keys), out, resume, progress)
        with stopped_by_ctrl_c(run):
            run.finish()
        assert run.summary is not None
        return run.summary

    def batches(self, products: Names = (), *, out: StrPath | None = None, **keys: Any) -> Batches:
        """Runs the job, and gives the events that pass all of its filters, a `Batch` at a time.

        Args:
            products: Each a "label.product", "label" or "product"; all by default.
            out: The output folder, for the job's writers and histograms.
            **keys: Top-level keys for this run.
        """
        job = self.replace(**keys) if keys else self
        module = {"type": "PythonBatches", "products": listed(products), "input": job._filters or None}
        draft = job._draft.changed((), {"modules": {_bunchtrain.loop_label(): module}})
        return Batches(Run(draft, out, False, None))

    def collect(self, products: Names = (), **keys: Any) -> Batch:
        """As `batches`, but joined into one."""
        batches = self.batches(products, **keys)
        parts = list(batches)
        return Batch.join(parts) if parts else batches._empty_batch()

    def histograms(self, **keys: Any) -> "dict[str, hist.Hist[Any]]":
        """Runs the job, and returns its histograms by YODA path. `bunchtrain.yoda.read` reads a folder's."""
        from bunchtrain import yoda  # hist is slow to load

        with tempfile.TemporaryDirectory(prefix="bunchtrain-") as out:
            self.run(out, **keys)
            return yoda.read(out) if Path(out, "histograms.yoda").exists() else {}


def merge(folders: Iterable[StrPath], out: StrPath) -> dict[str, Any]:
    """Joins the output folders of a job's shards into `out`, and returns the summary."""
    if isinstance(folders, str | os.PathLike):
        raise TypeError("merge needs a list of folders")
    paths = [os.fspath(folder) for folder in folders]
    summary: dict[str, Any] = json.loads(_bunchtrain.merge(paths, os.fspath(out)))
    return summary
