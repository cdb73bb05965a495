"""The errors that a user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


class DataError(ValueError):
    """The data cannot be used as it is (exit status 1)."""


class OptionError(ValueError):
    """An option is impossible, or clashes with another (exit status 2)."""


def listing(names: Iterable[object], most: int = 5) -> str:
    """Quote the first few names for a message, and count the rest."""
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise DataError(
            f"{purpose} needs the '{extra}' extra ({error}). "
            f"In the hdselect source folder, run: pip install '.[{extra}]'"
        ) from error
