"""Threads over kernels that release the GIL. Results never depend on the number of threads."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def cores() -> int:
    """The cores that this process may use, allowing for affinity and container quotas."""
    return joblib.cpu_count()


@cache
def _pool(jobs: int, process: int) -> ThreadPoolExecutor:
    # Kept, because a search round is too short to start threads for. A forked child gets its own.
    return ThreadPoolExecutor(jobs)


def thread_map(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> list[Result]:
    """Apply `work` to each item on `jobs` threads, in order. `work` itself must use one job."""
    items = list(items)
    if jobs == 1 or len(items) < 2:
        return [work(item) for item in items]
    return list(_pool(jobs, os.getpid()).map(work, items))


def blocks(total: int, size: int) -> Iterator[slice]:
    """Cut range(total) into slices of `size`, the last one shorter."""
    size = max(1, size)
    return (slice(start, min(start + size, total)) for start in range(0, total, size))
