"""The hard process's differential cross section, for samplers and integrators in Python."""

import math
import threading
import time
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

import _bunchtrain
from bunchtrain._draft import Layer
from bunchtrain._errors import Error, InputError
from bunchtrain._job import Job
from bunchtrain._tensors import empty_like, gpu_of, shape_of, wait_for_gpu, without_gradient

_USUAL_BATCH_SIZE = 10_000


class Points(NamedTuple):
    """The results for n points. Where a point fails the cuts, all but `group` are 0.

    Attributes:
        weights: (n,), in pb. For uniform random numbers their mean is the cross section.
        squared: (n,): |M|^2 for g_s = 1, averaged over the initial state. If helicities are sampled, it is
            the point's term of their sum.
        momenta: (n, legs, 4): E, px, py and pz in GeV. The first two legs come in.
        group: (n,), int32: the index into `Integrand.groups`.
    """

    weights: Any
    squared: Any = None
    momenta: Any = None
    group: Any = None


class Integrand:
    """The differential cross section of a job's `HardProcess`, as a function on the unit hypercube.

    It takes a `Job`, or the arguments of one. The job's other modules are not built.

    Attributes:
        dimension: The random numbers for one point. The first three choose a group, a channel and a helicity
            term.
        legs: The particles that come in and go out.
        groups: For each group of subprocesses, the PDG codes of its first member's legs.
        samples_helicities: Whether any group draws one term of the helicity sum for each point.
        batch_size: The job's, or 10,000. `process_batch` takes any other number of points too.
        n_batches: How many such batches hold the job's `events`.
    """

    def __init__(
        self,
        job: Job | Layer = "pp_partons.json",
        overlays: Layer | Iterable[Layer] = (),
        settings: Mapping[str, Any] | None = None,
        **keys: Any,
    ) -> None:
        start = time.perf_counter()
        job = (
            job.replace(overlays, settings, **keys)
            if isinstance(job, Job)
            else Job(job, overlays, settings, **keys)
        )
        config = job.config
        labels = [label for label, module in config["modules"].items() if module["type"] == "HardProcess"]
        if len(labels) != 1:
            raise InputError(f"an Integrand needs a job with one HardProcess module, not {len(labels)}")
        native = _bunchtrain.Integrand(job._draft.document, labels[0])

        self.dimension = native.dimension
        self.groups = [tuple(group) for group in native.groups()]
        self.legs = len(self.groups[0])
        self.samples_helicities = native.samples_helicities
        self.batch_size: int = config.get("batch_size", _USUAL_BATCH_SIZE)
        self.n_batches: int = -(-config.get("events", 1) // self.batch_size)

        self._native: _bunchtrain.Integrand | None = native
        self._lock = threading.Lock()
        self._random = np.random.default_rng([config["seed"], config["first_event"]])
        self._optimized = False
        self._batches = 0
        self._seconds = {"init_s": time.perf_counter() - start, "optimize_s": 0.0, "process_s": 0.0}

    def optimize(self) -> dict[str, float]:
        """Adapts the VEGAS grids and channels as the job would, or loads the module's `load_state`.

        Returns that integration's `cross_section_pb`, `error_pb`, `unweighting_efficiency` and `trials`.
        """
        with self._lock:
            start = time.perf_counter()
            figures = self._open().optimize()
            self._optimized = True
            self._seconds["optimize_s"] += time.perf_counter() - start
        return dict(
            zip(("cross_section_pb", "error_pb", "unweighting_efficiency", "trials"), figures, strict=True)
        )

    def process_batch(
        self, random_numbers: Any = None, *, out: Any = None, vegas: bool | None = None, jacobian: Any = None
    ) -> Points:
        """Evaluates points. Arrays are float64 and contiguous, have DLPack or the buffer protocol, and lie on
        one device. None is copied or moved, unless the backend is a GPU and the arrays are the host's.

        Args:
            random_numbers: (n, dimension), in [0, 1]. By default `batch_size` points from the job's seed.
            out: `Points` to be filled, in which all but the weights may be None; or an array for the weights
                alone. By default new arrays of the kind of `random_numbers`.
            vegas: Whether the numbers pass through the grids of `optimize`. By default, if there are any.
            jacobian: (n,): one over the density that the numbers were drawn from. It multiplies the weights.
        """
        with self._lock:
            start = time.perf_counter()
            native = self._open()
            if random_numbers is None:
                random_numbers = self._random.random((self.batch_size, self.dimension))
            numbers = without_gradient(random_numbers)
            if out is None:
                out = self._empty_points(numbers)
            points = Points(*out) if isinstance(out, tuple) else Points(out)
            if native.backend == "cuda" and (gpu := gpu_of(numbers)) is not None:
                wait_for_gpu(gpu)
            adapted = self._optimized if vegas is None else bool(vegas)
            native.process(numbers, without_gradient(jacobian), *points, adapted)
            self._batches += 1
            self._seconds["process_s"] += time.perf_counter() - start
        return points

    def finalize(self) -> dict[str, Any]:
        """Frees the integrand, and returns the figures of all points that `process_batch` has evaluated.

        They are `cross_section_pb`, `error_pb` and `unweighting_efficiency` (the mean of |weight| over its
        maximum), which are NaN without points; the counts `points`, `non_zero`, `not_finite` and `batches`;
        `backend`; and the seconds `init_s`, `optimize_s` and `process_s`.
        """
        with self._lock:
            native, self._native = self._open(), None
        points, non_zero, not_finite, total, squares, sizes, largest = native.sums()
        count = points or math.nan
        return {
            "cross_section_pb": total / count,
            "error_pb": math.sqrt(max(squares - total * total / count, 0)) / count,
            "unweighting_efficiency": sizes / count / (largest or math.nan),
            "points": points,
            "non_zero": non_zero,
            "not_finite": not_finite,
            "batches": self._batches,
            "backend": native.backend,
            **self._seconds,
        }

    def _open(self) -> _bunchtrain.Integrand:
        if self._native is None:
            raise Error("the integrand has been finalized")
        return self._native

    def _empty_points(self, numbers: Any) -> Points:
        shape = shape_of(numbers)
        count = shape[0] if len(shape) == 2 else 0  # the compiled module says what is wrong otherwise
        return Points(
            empty_like(numbers, (count,), "float64"),
            empty_like(numbers, (count,), "float64"),
            empty_like(numbers, (count, self.legs, 4), "float64"),
            empty_like(numbers, (count,), "int32"),
        )
