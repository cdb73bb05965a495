"""From a table to the samples that are analysed, and the outer splits that they are scored on."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hdselect import defaults
from hdselect.errors import DataError, OptionError, listing
from hdselect.samples import Samples
from hdselect.splits import Split, assign_folds, random_split, splits_of


@dataclass(frozen=True)
class Cohort:
    """Samples in order of ID and features in order of name, so a file's order cannot matter."""

    samples: Samples
    ids: np.ndarray
    features: np.ndarray
    classes: list[str]
    group_column: str | None = None
    group_names: np.ndarray | None = None  # one per sample

    @classmethod
    def of(
        cls,
        matrix: np.ndarray,
        features: list[str],
        labels: pd.Series,
        groups: pd.Series | None = None,
        subjects: pd.Series | None = None,
    ) -> "Cohort":
        """`labels` is indexed by sample ID. Without `groups`, subjects are the groups."""
        if not features:
            raise DataError("There is no feature to learn from. Is the --features list empty?")
        samples, classes = Samples.in_order(matrix, labels, labels.index, features)
        groups = subjects if groups is None else groups
        names = np.array(features, object)[samples.columns]
        cohort = cls(samples, labels.index.to_numpy()[samples.rows], names, classes.tolist())
        if groups is None:
            return cohort
        if groups is not subjects and groups.isna().any():
            raise DataError(
                f"{groups.name!r} is empty for {listing(groups.index[groups.isna()])}. "
                "Give each sample a group."
            )
        groups = groups.iloc[samples.rows]
        samples = samples.grouped(pd.factorize(groups)[0])
        if subjects is not None:
            subjects = subjects.iloc[samples.rows]
            samples = samples.grouped(samples.groups, pd.factorize(subjects)[0])
            spread = groups.groupby(subjects).nunique()
            if (spread > 1).any():
                raise DataError(
                    f"Subjects {listing(spread.index[spread > 1])} have samples in several groups "
                    f"of {groups.name!r}, and would be divided. Use --groups {subjects.name}."
                )
        group_names = groups.fillna(groups.index.to_series()).to_numpy()
        return replace(
            cohort, samples=samples, group_column=str(groups.name), group_names=group_names
        )

    def check_classes(self, folds: int) -> None:
        """Refuse classes that cannot be spread over the folds."""
        sizes = self.samples.class_sizes
        if len(sizes) < 2:
            raise DataError(
                f"All {sizes[0]} samples are of one class, {self.classes[0]!r}, and two are needed."
                " Check --label and --classes."
            )
        if sizes.min() < folds:
            fewer = f"--folds {sizes.min()} is the most possible" if sizes.min() > 1 else ""
            raise DataError(
                f"Class {self.classes[sizes.argmin()]!r} has {sizes.min()} sample(s), too few for "
                f"{folds} folds: {fewer or 'no number of folds will do'}. "
                "You can leave it out with --classes."
            )


@dataclass(frozen=True)
class Scheme:
    """How samples are held out. `test_size` is in percent; `repeats=None` means the default."""

    folds: int = defaults.FOLDS
    test_size: float | None = None
    repeats: int | None = None
    leave_one_group_out: bool = False
    seed: int = defaults.SEED

    def __post_init__(self) -> None:
        if self.leave_one_group_out and (self.test_size or (self.repeats or 0) > 1):
            raise OptionError(
                "--leave-one-group-out has one set of splits: leave out --test-size and --repeats."
            )

    def splits(self, samples: Samples) -> list[list[Split]]:
        """For each repeat, its splits."""
        if self.repeats == 0:
            return []
        if self.leave_one_group_out:
            return [splits_of(samples.groups)]
        each = len(samples) * (self.test_size or 100) / 100
        enough = min(math.ceil(defaults.HELD_OUT_PREDICTIONS / each), defaults.MOST_REPEATS)
        rng, repeats = np.random.default_rng([self.seed, 2]), range(self.repeats or enough)
        if self.test_size:
            return [[random_split(samples, self.test_size / 100, rng)] for _ in repeats]
        return [splits_of(assign_folds(samples, self.folds, rng)) for _ in repeats]

    def checked_splits(self, cohort: Cohort) -> list[list[Split]]:
        """The splits, or an error if some training set would lack a class."""
        cohort.check_classes(self.folds)
        samples, column = cohort.samples, cohort.group_column
        if self.leave_one_group_out and column is None:
            raise OptionError("--leave-one-group-out needs --groups COLUMN.")
        if self.repeats != 0 and not np.ptp(samples.groups):
            raise DataError(f"All samples have the same {column!r}, so none can be held out by it.")
        splits = self.splits(samples)
        for training, _ in (split for repeat in splits for split in repeat):
            if not (sizes := samples.take(training).class_sizes).all():
                raise DataError(
                    f"Class {cohort.classes[sizes.argmin()]!r} lies in too few groups of {column!r}"
                    " to be both learnt and held out. Leave it out with --classes, or change "
                    "--groups."
                )
        return splits

    def describe(self, splits: list[list[Split]], group_column: str | None) -> str:
        if self.leave_one_group_out:
            return f"each {group_column} left out in turn"
        kind = f"{self.test_size:g}% held out" if self.test_size else f"{len(splits[0])}-fold"
        repeats = f", {len(splits)} repeats" if len(splits) > 1 else ""
        return kind + repeats + (f", grouped by {group_column}" if group_column else "")
