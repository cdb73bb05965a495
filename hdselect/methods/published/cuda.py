"""Candidate scoring on an NVIDIA GPU: the functions of `candidates`, one warp per candidate."""

import warnings
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from hdselect.errors import DataError, import_extra
from hdselect.methods.published import candidates

cuda: Any = import_extra("numba.cuda", "cuda", "--device cuda")

WARP = 32
MOST_WORKERS = 4096
SCRATCH_BYTES = 4 << 30


def require_gpu() -> None:
    if not cuda.is_available():
        raise DataError(
            "--device cuda found no usable NVIDIA GPU. It needs one, its driver and the 'cuda' "
            "extra (in the hdselect source folder: pip install '.[cuda]')."
        )


@cache
def _launcher() -> Any:
    def lane() -> int:
        return cuda.threadIdx.x

    def sync() -> None:
        cuda.syncthreads()

    own = {"LANES": WARP, "lane": cuda.jit(device=True)(lane), "sync": cuda.jit(device=True)(sync)}

    def for_gpu(function: Any) -> Any:
        """The same code, with the names that it uses bound to their GPU versions."""
        code, scope = function.py_func.__code__, function.py_func.__globals__ | own
        for name in code.co_names:
            if name not in own and is_jitted(scope.get(name)):
                own[name] = scope[name] = for_gpu(scope[name])
        return cuda.jit(device=True)(FunctionType(code, scope))

    score = for_gpu(candidates.score_candidates)

    def launch(
        features: Any, sign: int, fixed: Any, state: Any, task: Any, scratch: Any, correct: Any
    ) -> None:
        score(cuda.blockIdx.x, features, sign, fixed, state, task, scratch, correct)

    return cuda.jit(launch)


def on_gpu(
    fixed: tuple, state: tuple, task: tuple, scratch: Callable[..., tuple]
) -> Callable[[np.ndarray, int, np.ndarray], None]:
    """A function that scores candidates. It uploads `state`, which the CPU updates, each time."""

    def upload(values: tuple) -> tuple:
        return tuple(cuda.to_device(v) if isinstance(v, np.ndarray) else v for v in values)

    each = sum(array.nbytes for array in scratch(1, WARP, np.empty))
    workers = max(1, min(MOST_WORKERS, SCRATCH_BYTES // each, len(state[1])))
    fixed, task, space = upload(fixed), upload(task), scratch(workers, WARP, cuda.device_array)

    def run(features: np.ndarray, sign: int, correct: np.ndarray) -> None:
        counts = cuda.to_device(correct)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Grid size")  # late rounds have few candidates
            _launcher()[min(workers, len(features)), WARP](
                cuda.to_device(features), sign, fixed, upload(state), task, space, counts
            )
        counts.copy_to_host(correct)

    return run
