"""Hyperdimensional classification and feature selection for omics tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hdselect.estimators import HDClassifier, HDSelector, load_model
    from hdselect.tables import read_table

__version__ = "0.1.0"
__all__ = ["HDClassifier", "HDSelector", "load_model", "read_table"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `hdselect --help` loads no numerical library.
    if name not in __all__:
        raise AttributeError(f"module 'hdselect' has no attribute {name!r}")
    module = "tables" if name == "read_table" else "estimators"
    return getattr(import_module(f"hdselect.{module}"), name)
