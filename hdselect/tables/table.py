"""What reading gives: numbers, names, classes, and an account of what was done to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hdselect.errors import DataError, listing


@dataclass
class Table:
    """Samples by features, with NaN for a missing value.

    `labels` and `metadata` are text, indexed by sample. `notes` are sentences on what was joined,
    left out or scaled. `profile` is what a model must remember to read new samples the same way.
    """

    matrix: np.ndarray
    samples: list[str]
    features: list[str]
    labels: pd.Series | None = None
    positive: str | None = None
    metadata: pd.DataFrame | None = None
    subject_column: str | None = None
    missing: int = 0  # cells
    notes: list[str] = field(default_factory=list)
    profile: dict[str, Any] = field(default_factory=dict)

    @property
    def values(self) -> pd.DataFrame:
        """The matrix as a DataFrame, without a copy."""
        return pd.DataFrame(self.matrix, index=self.samples, columns=self.features, copy=False)

    def column(self, name: str) -> pd.Series:
        """A metadata column, as text."""
        return metadata_column(self.metadata, name)

    def profile_for(self, features: Iterable[str]) -> dict[str, Any]:
        """The profile of a model that uses only `features`."""
        features, known = set(features), self.profile.get("lineages", {})
        lineages = {name: known[name] for name in sorted(features & known.keys())}
        profile = {**self.profile, "lineages": lineages}
        if profile.get("scale") == "percent":
            # Tells percentages from fractions in a table that holds only these features.
            used = [name in features for name in self.features]
            profile["highest"] = float(np.fmax.reduce(self.matrix, initial=0)[used].max(initial=0))
        return profile


def metadata_column(metadata: pd.DataFrame | None, name: str) -> pd.Series:
    if metadata is None:
        raise DataError(f"There is no metadata to take column {name!r} from. Give --metadata.")
    if name not in metadata:
        raise DataError(
            f"The metadata has no column {name!r}. Choose from {listing(metadata.columns, 60)}."
        )
    return metadata[name]
