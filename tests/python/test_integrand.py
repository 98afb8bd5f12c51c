"""The integrand: its values, its arrays, and what it refuses."""

import ctypes
import math
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bunchtrain
from bunchtrain import InputError, Integrand, Job, Points

Z_JET = {"modules.hard.process": "p p > e+ e- j", "modules.hard.adaptation.precision": 0.01}


@pytest.fixture(scope="module")
def integrand() -> Integrand:
    return Integrand(settings=Z_JET)


@pytest.fixture
def numbers(integrand: Integrand) -> Any:
    return np.random.default_rng(1).random((1301, integrand.dimension))


def same(one: Points, other: Points) -> bool:
    return all(map(np.array_equal, one, other))


def test_flat_and_adapted_points_give_the_jobs_cross_section() -> None:
    job = Job("pp_partons.json", settings=Z_JET, events=50_001)
    expected = job.run(events=1)["modules"]["hard"]["results"]
    flat, adapted = Integrand(job), Integrand(job)
    assert adapted.optimize()["cross_section_pb"] == expected["cross_section_pb"]
    assert (flat.batch_size, flat.n_batches, flat.legs) == (10_000, 6, 5)
    errors = []
    for each in (flat, adapted):
        weights = np.concatenate([each.process_batch().weights for _ in range(each.n_batches)])
        figures = each.finalize()
        assert figures["cross_section_pb"] == pytest.approx(weights.mean())
        assert figures["error_pb"] == pytest.approx(weights.std() / math.sqrt(60_000))
        assert figures["unweighting_efficiency"] == pytest.approx(abs(weights).mean() / abs(weights).max())
        assert (figures["points"], figures["non_zero"]) == (60_000, np.count_nonzero(weights))
        assert figures["process_s"] > 0
        margin = 4 * math.hypot(figures["error_pb"], expected["error_pb"])
        assert figures["cross_section_pb"] == pytest.approx(expected["cross_section_pb"], abs=margin)
        errors.append(figures["error_pb"])
    assert errors[1] < errors[0] / 2


def test_vegas_can_be_switched_off_again(integrand: Integrand, numbers: Any) -> None:
    adapted = Integrand(settings=Z_JET)
    with pytest.raises(InputError, match="optimize"):
        adapted.process_batch(numbers, vegas=True)
    adapted.optimize()
    assert same(adapted.process_batch(numbers, vegas=False), integrand.process_batch(numbers))
    assert not same(adapted.process_batch(numbers), integrand.process_batch(numbers))


def test_momenta_are_conserved_and_give_the_programs_matrix_element(numbers: Any, tmp_path: Path) -> None:
    summed = Integrand(settings={**Z_JET, "modules.hard.helicities": "sum"})
    points = summed.process_batch(numbers)
    kept = points.squared > 0
    assert 100 < kept.sum() < len(kept)
    assert not points.momenta[~kept].any()
    assert not points.weights[~kept].any()
    momenta = points.momenta[kept]
    assert abs(momenta[:, :2].sum(axis=1) - momenta[:, 2:].sum(axis=1)).max() < 1e-8
    assert np.hypot(momenta[:, 4, 1], momenta[:, 4, 2]).min() >= 30

    names = {21: "g", 11: "e-", -11: "e+", 1: "d", -1: "d~", 2: "u", -2: "u~"}
    for index in (0, len(summed.groups) - 1):
        legs = [names[code] for code in summed.groups[index]]
        rows = np.flatnonzero(kept & (points.group == index))[:5]
        np.savetxt(tmp_path / "points.txt", points.momenta[rows].reshape(len(rows), -1))
        command = ["me", " ".join([*legs[:2], ">", *legs[2:]]), "--points", str(tmp_path / "points.txt")]
        printed = np.array(subprocess.check_output([bunchtrain.program(), *command]).split(), float)
        assert len(printed) == 5
        assert points.squared[rows] * 4 * math.pi * 0.118 == pytest.approx(printed, rel=1e-9)


@pytest.mark.parametrize("keys", [{"threads": 1}, {"backend": "scalar"}, {"backend": "emulated"}])
def test_a_point_depends_on_nothing_else(keys: dict[str, Any], integrand: Integrand, numbers: Any) -> None:
    expected = integrand.process_batch(numbers)
    other = Integrand(settings=Z_JET, **keys)
    assert same(other.process_batch(numbers), expected)
    for part in (slice(0), slice(7, 8), slice(600, 1300)):
        assert same(other.process_batch(numbers[part]), Points(*(array[part] for array in expected)))


def test_the_faces_of_the_hypercube_have_finite_weights(integrand: Integrand, numbers: Any) -> None:
    faces = np.where(abs(numbers - 0.5) > 0.35, numbers.round(), numbers)
    faces[0], faces[1] = 0, 1
    points = integrand.process_batch(faces)
    assert np.isfinite(points.weights).all()
    assert points.weights.any()
    assert set(points.group) <= set(range(len(integrand.groups)))


class OnlyDlpack:
    """Has nothing else of an array. It can claim to lie on a GPU."""

    def __init__(self, array: Any, device: int = 1) -> None:
        self._array, self._device = array, device

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device, 0

    def __dlpack__(self, **_: Any) -> Any:
        capsule = self._array.__dlpack__()
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + ctypes.sizeof(ctypes.c_void_p)).value = self._device
        return capsule


@pytest.mark.parametrize("wrap", [np.asarray, memoryview, OnlyDlpack])
def test_results_go_into_the_callers_memory(wrap: Any, integrand: Integrand, numbers: Any) -> None:
    expected = integrand.process_batch(numbers)
    out = Points(*(np.full_like(array, 7) for array in expected))
    integrand.process_batch(wrap(numbers), out=Points(*map(wrap, out)))
    assert same(out, expected)
    assert same(integrand.process_batch(wrap(numbers)), expected)
    jacobian = np.arange(len(numbers), dtype=float)
    integrand.process_batch(wrap(numbers), out=wrap(out.weights), jacobian=wrap(jacobian))
    assert np.array_equal(out.weights, expected.weights * jacobian)


def test_pytorch_tensors_go_in_and_come_out(integrand: Integrand, numbers: Any) -> None:
    torch = pytest.importorskip("torch")
    tensor, weights = (
        torch.tensor(numbers, requires_grad=True),
        torch.zeros(len(numbers), dtype=torch.float64),
    )
    points = integrand.process_batch(tensor)
    assert all(isinstance(array, torch.Tensor) for array in points)
    assert same(points, integrand.process_batch(numbers))
    integrand.process_batch(tensor, out=weights)
    assert torch.equal(weights, points.weights)
    with pytest.raises(TypeError, match="float64"):
        integrand.process_batch(tensor.float())


def test_a_gpus_arrays_are_never_read_on_the_host(numbers: Any) -> None:
    on_host = Integrand(settings=Z_JET, backend="cpu")
    with pytest.raises(InputError, match="lies on GPU 0"):
        on_host.process_batch(OnlyDlpack(numbers, device=2))
    with pytest.raises(InputError, match="different devices"):
        on_host.process_batch(numbers, out=OnlyDlpack(np.empty(len(numbers)), device=2))


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e-300, 1 + 1e-15])
def test_a_number_outside_the_hypercube_is_named_and_counts_nothing(value: float, numbers: Any) -> None:
    integrand = Integrand(settings=Z_JET)
    numbers[1300, 4] = value
    with pytest.raises(InputError, match=r"\[0, 1\], but \[1300, 4\]"):
        integrand.process_batch(numbers)
    assert integrand.finalize()["points"] == 0


def test_wrong_arrays_are_refused(integrand: Integrand, numbers: Any) -> None:
    count = len(numbers)
    frozen, misaligned = np.frombuffer(bytes(8 * count)), np.frombuffer(bytearray(8 * count + 1), offset=1)
    cases: list[tuple[dict[str, Any], type[Exception], str]] = [
        ({"random_numbers": numbers[:, 1:].copy()}, InputError, r"shape \(n, \d+\), not \(1301, "),
        ({"random_numbers": numbers[0]}, InputError, "shape"),
        ({"random_numbers": np.array(0.5)}, InputError, "shape"),
        ({"random_numbers": numbers[::2]}, InputError, "contiguous"),
        ({"random_numbers": numbers[::-1]}, InputError, "contiguous"),
        ({"random_numbers": np.asfortranarray(numbers)}, InputError, "contiguous"),
        ({"random_numbers": numbers.astype(np.float32)}, TypeError, "float64"),
        ({"random_numbers": numbers.astype(">f8")}, TypeError, "float64"),
        ({"random_numbers": numbers.tolist()}, TypeError, "DLPack"),
        ({"out": np.empty(count - 1)}, InputError, r"out.weights must have the shape \(1301,\)"),
        ({"out": np.empty(2 * count)[::2]}, InputError, "contiguous"),
        ({"out": np.empty(count, np.float32)}, TypeError, "float64"),
        ({"out": frozen}, InputError, "read-only"),
        ({"out": misaligned}, InputError, "aligned"),
        ({"out": numbers.ravel()[:count]}, InputError, "overlap"),
        ({"out": Points(None)}, TypeError, "out.weights"),
        ({"out": Points(np.empty(count), group=np.empty(count))}, TypeError, "int32"),
        ({"jacobian": np.full(count, -1.0)}, InputError, "Jacobians"),
        ({"jacobian": np.full(count, np.nan)}, InputError, "Jacobians"),
    ]
    expected = integrand.process_batch(numbers)
    for arguments, error, message in cases:
        with pytest.raises(error, match=message):
            integrand.process_batch(**{"random_numbers": numbers, **arguments})
    assert same(integrand.process_batch(numbers), expected)


def test_nothing_works_after_finalize_but_the_arrays_stay() -> None:
    integrand = Integrand(settings={"modules.hard.process": "e+ e- > j j"}, batch_size=100)
    weights = integrand.process_batch().weights
    assert integrand.finalize()["cross_section_pb"] == pytest.approx(weights.mean())
    for call in (integrand.process_batch, integrand.optimize, integrand.finalize):
        with pytest.raises(bunchtrain.Error, match="finalized"):
            call()


def test_a_job_without_such_a_process_is_refused() -> None:
    with pytest.raises(InputError, match="one HardProcess"):
        Integrand("lep.json")
    with pytest.raises(InputError, match="zz"):
        Integrand(settings={"modules.hard.process": "p p > zz"})
