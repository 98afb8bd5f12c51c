"""Searches a job's keys for the best value of a figure. See docs/tuning.md."""

import itertools
import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from bunchtrain._errors import Error, EventError, InputError
from bunchtrain._figure import Formula
from bunchtrain._files import write_whole
from bunchtrain._job import Job, Layer, StrPath
from bunchtrain._search_space import Choice, Interval, axis_of, overlay_of, value_at

if TYPE_CHECKING:
    from optuna import Study
    from optuna.samplers import BaseSampler

Measure: TypeAlias = Callable[[dict[str, Any]], float]
Axes: TypeAlias = dict[str, Interval | Choice]


@dataclass(frozen=True)
class Trial:
    """One run. If it failed, `figure` is NaN and `error` says why."""

    values: dict[str, Any]
    figure: float
    summary: dict[str, Any] | None = None
    error: str = ""


@dataclass(frozen=True)
class Tuning:
    """What `tune` found.

    `start` is the job as it was given. The best of many trials is partly the luckiest, so `start_again` and
    `best_again` repeat the two with another seed.
    """

    start: Trial
    best: Trial
    start_again: Trial
    best_again: Trial
    trials: list[Trial]

    @property
    def overlay(self) -> dict[str, Any]:
        """The best values, as an overlay for the job."""
        return _overlay(self.best)


def tune(
    job: Job | Layer,
    keys: Mapping[str, tuple[Any, ...] | list[Any]],
    *,
    minimise: str | Measure | None = None,
    maximise: str | Measure | None = None,
    trials: int = 50,
    out: StrPath | None = None,
    sampler: "BaseSampler | None" = None,
    progress: Callable[[Trial], object] | None = None,
) -> Tuning:
    """Runs the job with other values of `keys`, always with the same seed, and returns the best.

    Args:
        job: A `Job`, or what makes one.
        keys: For each dotted key, `(low, high)`, `(low, high, "log")` or a list of values. A range between
            two `int` holds whole numbers only.
        minimise: The figure: a formula such as `"analysis.chi2_mean"`, or a function of the run's summary.
        maximise: Likewise; give one of the two.
        trials: How many sets of values to try. If that covers them all, each is tried once.
        out: The overlay to write. It holds the best so far, even if the search is interrupted.
        sampler: One of Optuna's; by default its Parzen estimator, seeded like the job.
        progress: Gets each trial as it ends.
    """
    job = job if isinstance(job, Job) else Job(job)
    figure = minimise if maximise is None else maximise
    if figure is None or (minimise is not None and maximise is not None):
        raise InputError("tuning needs one figure, to minimise or to maximise")
    if not keys or trials < 1:
        raise InputError("tuning needs at least one key and one trial")
    measure = Formula(figure) if isinstance(figure, str) else figure
    sign = 1 if maximise is None else -1
    axes = {key: axis_of(key, given) for key, given in keys.items()}
    for key, axis in axes.items():
        _check_key(job, key, axis)

    summary = job.run()
    start = Trial({}, float(measure(summary)), summary)
    done: list[Trial] = []
    best = None
    for trial in _search(job, axes, measure, sign, trials, sampler):
        done.append(trial)
        if not trial.error and (best is None or sign * trial.figure < sign * best.figure):
            best = trial
            if out is not None:
                write_whole(Path(out), json.dumps(_overlay(best), indent=2) + "\n")
        if progress is not None:
            progress(trial)
    if best is None:
        raise Error(f"all {len(done)} trials failed; the first: {done[0].error}")
    reseeded = job.replace(seed=job.config["seed"] ^ 1 << 32)
    return Tuning(start, best, _try(reseeded, {}, measure), _try(reseeded, best.values, measure), done)


def _overlay(trial: Trial) -> dict[str, Any]:
    return {"format": 1, **overlay_of(trial.values)}


def _check_key(job: Job, key: str, axis: Interval | Choice) -> None:
    """Refuses a key that takes none of its values. One alone may just clash with another key's default."""
    samples = list(axis.samples()) if isinstance(axis, Choice) else [axis.low, axis.high]
    if axis.parameter_of(own := value_at(job.config, key)) is not None and axis.size() < math.inf:
        samples.append(own)
    errors = []
    for value in samples:
        try:
            job.replace(settings={key: value})
        except InputError as error:
            errors.append(error)
        else:
            return
    raise errors[0]


def _try(job: Job, values: dict[str, Any], measure: Measure) -> Trial:
    try:
        summary = job.replace(settings=values).run()
        figure = float(measure(summary))
    except (InputError, EventError) as error:
        return Trial(values, math.nan, error=str(error))
    if not math.isfinite(figure):
        return Trial(values, math.nan, summary, "the figure is not finite")
    return Trial(values, figure, summary)


def _search(
    job: Job, axes: Axes, measure: Measure, sign: int, trials: int, sampler: "BaseSampler | None"
) -> Iterator[Trial]:
    if math.prod(axis.size() for axis in axes.values()) <= trials:
        for point in itertools.product(*(axis.samples() for axis in axes.values())):
            yield _try(job, dict(zip(axes, point, strict=True)), measure)
        return

    with _study(job, sampler) as study:
        own = {key: axis.parameter_of(value_at(job.config, key)) for key, axis in axes.items()}
        study.enqueue_trial({key: parameter for key, parameter in own.items() if parameter is not None})
        seen: dict[str, Trial] = {}
        for _ in range(trials):
            asked = study.ask()
            values = {key: axis.suggest(asked, key) for key, axis in axes.items()}
            if (name := json.dumps(values)) not in seen:
                seen[name] = _try(job, values, measure)
                yield seen[name]
            # As the worst of values, a failure steers the search away from its region.
            study.tell(asked, math.inf if seen[name].error else sign * seen[name].figure)


@contextmanager
def _study(job: Job, sampler: "BaseSampler | None") -> Iterator["Study"]:
    import optuna  # slow to load, and only needed here

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        seed = job.config["seed"] % 2**32
        yield optuna.create_study(sampler=sampler or optuna.samplers.TPESampler(seed=seed))
    finally:
        optuna.logging.set_verbosity(verbosity)
