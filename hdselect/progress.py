"""How long work reports its progress without knowing about terminals."""

from collections.abc import Callable, Iterable
from typing import Any

# progress(items, total, label) yields the same items. `total` is None where it is unknown.
Progress = Callable[[Iterable[Any], int | None, str], Iterable[Any]]


def silent(items: Iterable[Any], total: int | None, label: str) -> Iterable[Any]:
    return items
