"""A running job. It has its own threads; its Python functions are called on the thread that waits for it."""

import json
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import Any, Self, TypeAlias

import numpy as np

import _bunchtrain
from bunchtrain._draft import Draft, StrPath
from bunchtrain._errors import Error, InputError, JobWarning
from bunchtrain._modules import Analyser, Arrays, Filter
from bunchtrain._products import Batch

Progress: TypeAlias = Callable[[int, int | None], object]


class Run:
    """Dropping it abandons the job."""

    def __init__(self, draft: Draft, out: StrPath | None, resume: bool, progress: Progress | None) -> None:
        config = json.loads(draft.document.check()[0])
        self._modules = draft.python_modules
        self._plugins: list[str] = config["plugins"]
        self._skips_events = config["max_failed_events"] > 0
        self._progress = progress
        self._serving = threading.Lock()  # several threads may draw from one loop
        self.summary: dict[str, Any] | None = None
        self.empty_batch: Batch | None = None
        arrays = {
            f"{label}.{name}": product._native
            for label, module in self._modules.items()
            if isinstance(module, Arrays)
            for name, product in module.products.items()
        }
        folder = "" if out is None else os.fspath(out)
        self._native: _bunchtrain.Run | None = _bunchtrain.Run(
            draft.document, folder, resume, progress is not None, arrays
        )

    def advance(self) -> Batch | None:
        """Serves the job up to the next batch for a loop, or to its end. Any exception abandons it."""
        with self._serving:
            try:
                while self._native is not None:
                    message = self._native.receive()
                    if message.kind == "batch":
                        return self._batch_of(message.event_numbers(), message.products())
                    self._serve(message)
            except BaseException:
                self.abandon()
                raise
        return None

    def finish(self) -> None:
        while self.advance() is not None:
            pass

    def stop(self) -> None:
        if self._native is not None:
            self._native.stop()

    def abandon(self) -> None:
        """Returns when the job has let go of its output folder."""
        native, self._native = self._native, None
        if native is not None:
            native.abandon()
            while native.receive().kind != "end":
                pass

    def _serve(self, message: _bunchtrain.Message) -> None:
        assert self._native is not None
        if message.kind == "end":
            self.summary = json.loads(self._native.summary())
            self.empty_batch = self._batch_of(b"", self._native.empty_products())
            self._native = None
        elif message.kind == "warning":
            warnings.warn(message.text, JobWarning, stacklevel=_frames_of_package())
        elif message.kind == "progress":
            assert self._progress is not None
            self._progress(message.done, message.total)
        else:
            self._call(self._native, message)

    def _call(self, native: _bunchtrain.Run, message: _bunchtrain.Message) -> None:
        label, batch = message.text, self._batch_of(message.event_numbers(), message.products())
        module = self._modules.get(label)
        if not isinstance(module, Filter if message.kind == "select" else Analyser):
            raise InputError(
                f"modules.{label}: a file cannot hold its Python function; give the module again"
            )
        try:
            if isinstance(module, Filter):
                native.answer_select(_flags(module.function(batch), batch.events))
            else:
                native.answer_analyse(_terms(module.function(batch)))
        except Exception as error:
            if isinstance(module, Filter) and self._skips_events:
                native.answer_failure(f"{type(error).__name__}: {error}")
                return
            first, last = batch.event_numbers[[0, -1]]
            error.add_note(f"in the module '{label}', in events {first} to {last}")
            if isinstance(error, StopIteration):  # it would end a loop over the batches without a word
                raise Error(f"the module '{label}' raised StopIteration") from error
            raise

    def _batch_of(self, event_numbers: bytes, products: dict[str, _bunchtrain.Product]) -> Batch:
        return Batch(np.frombuffer(event_numbers, np.uint64), products, self._plugins)


def _frames_of_package() -> int:
    """The `stacklevel` that blames the first caller outside the package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


def _flags(returned: object, events: int) -> Any:
    flags = np.asarray(returned)
    if flags.dtype != bool:
        raise TypeError(f"a filter must return bools, not {flags.dtype}")
    if flags.shape != (events,):
        raise InputError(
            f"a filter must return one flag for each of {events} events, not the shape {flags.shape}"
        )
    return np.ascontiguousarray(flags)


def _terms(returned: object) -> dict[str, Any]:
    """Only a mapping counts, so that `lambda batch: histogram.fill(...)` may return its histogram."""
    terms = {}
    for name, value in returned.items() if isinstance(returned, Mapping) else ():
        array = np.asarray(value)
        if not isinstance(name, str) or array.dtype.kind not in "biuf" or array.ndim > 1:
            raise TypeError(f"an analyser's {name!r} must be a name for a number or a flat array of numbers")
        if not np.isfinite(array).all():
            raise InputError(f"an analyser's {name!r} is not finite")
        terms[name] = np.ascontiguousarray(array, np.float64)
    return terms


@contextmanager
def stopped_by_ctrl_c(run: Run) -> Iterator[None]:
    """The first Ctrl-C stops the job, and is raised once its files are written; a second, at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def on_interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run.stop()

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    except Error:
        if signal.getsignal(signal.SIGINT) is on_interrupt:  # otherwise the set-up has given up for Ctrl-C
            raise
    finally:
        interrupted = signal.signal(signal.SIGINT, signal.default_int_handler) is not on_interrupt
    if interrupted:
        raise KeyboardInterrupt


class Batches(Iterator[Batch]):
    """A job's batches in event order. The job works a few batches ahead.

    Leaving a loop early abandons the job, and writes no file. `close`, or the end of a `with` block, first
    writes the files with the events so far.
    """

    def __init__(self, run: Run) -> None:
        """Internal: `Job.batches` makes it."""
        self._run = run

    @property
    def summary(self) -> dict[str, Any]:
        """What `Job.run` returns. It is there after the last batch, or after `close`."""
        if self._run.summary is None:
            raise Error("the job has not come to its end, so it has no summary")
        return self._run.summary

    def __next__(self) -> Batch:
        batch = self._run.advance()
        if batch is None:
            raise StopIteration
        return batch

    def _empty_batch(self) -> Batch:
        """Their products without events, once the job has ended."""
        return self._run.empty_batch or Batch.join([])

    def close(self) -> None:
        """Stops the job. The batches that it had made ahead reach its files, but not the loop."""
        self._run.stop()
        self._run.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self.close()
        elif isinstance(error, KeyboardInterrupt):
            with suppress(Error):
                self.close()
        else:
            self._run.abandon()
