"""What differs between NumPy, PyTorch and other libraries of arrays."""

import ctypes
import sys
from typing import Any

import numpy as np

from bunchtrain._errors import Error

_DLPACK_CUDA = 2


def _is_torch(array: object) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def gpu_of(array: Any) -> int | None:
    kind, index = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (None, None)
    return index if kind == _DLPACK_CUDA else None


def shape_of(array: Any) -> tuple[int, ...]:
    """Empty for what is no array."""
    if hasattr(array, "shape"):
        return tuple(array.shape)
    if hasattr(array, "__dlpack__") and gpu_of(array) is None:
        return np.from_dlpack(array).shape
    try:
        return memoryview(array).shape or ()
    except TypeError:
        return ()


def without_gradient(array: Any) -> Any:
    """DLPack refuses a tensor that has one."""
    return array.detach() if _is_torch(array) else array


def empty_like(array: Any, shape: tuple[int, ...], dtype: str) -> Any:
    """On the same device. PyTorch and CuPy get their own kind of array, and others NumPy's."""
    if _is_torch(array):
        return array.new_empty(shape, dtype=getattr(sys.modules["torch"], dtype))
    if gpu_of(array) is not None and hasattr(array, "__array_function__"):
        return np.empty_like(array, dtype, "C", shape=shape)
    return np.empty(shape, dtype)


def wait_for_gpu(index: int) -> None:
    """Our streams do not wait for those on which the caller's library fills its arrays."""
    driver = ctypes.CDLL("libcuda.so.1")
    device, context = ctypes.c_int(), ctypes.c_void_p()

    def check(status: int) -> None:
        if status != 0:
            raise Error(f"CUDA: error {status} while waiting for GPU {index}")

    check(driver.cuDeviceGet(ctypes.byref(device), index))
    check(driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device))
    try:
        check(driver.cuCtxPushCurrent_v2(context))
        status = driver.cuCtxSynchronize()
        driver.cuCtxPopCurrent_v2(ctypes.byref(context))
        check(status)
    finally:
        driver.cuDevicePrimaryCtxRelease_v2(device)
