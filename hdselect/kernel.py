"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any], **more: Any) -> Any:
    """Compile on first use, release the GIL, and keep the code on disk where that is possible."""
    try:
        return njit(cache=True, **_OPTIONS, **more)(function)
    except RuntimeError:  # a read-only install, used by someone without a writable home
        return njit(**_OPTIONS, **more)(function)


def summing_kernel(function: Callable[..., Any]) -> Any:
    """A kernel whose sums may be vectorised. Their order is still the same on every call."""
    return kernel(function, fastmath={"reassoc"})


def step(function: Callable[..., Any]) -> Any:
    """A part of a kernel: compiled into its callers, and never called from Python."""
    # Without reference counts, which would cost more than many steps do.
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True, "_nrt": False}
    return njit(**options)(function)
