"""What `train`, `select` and `compare` do first: read a table, and settle what may be held out."""

from dataclasses import replace
from typing import Any

from hdselect.analyses.design import Cohort, Scheme
from hdselect.errors import OptionError
from hdselect.tables import Table

UNPROVEN_PANEL = (
    "the --features list may have been chosen on these samples. Add --independent-panel if it "
    "was not, or score the model on another cohort with hdselect predict."
)


def take_scheme(options: dict[str, Any]) -> Scheme:
    """Remove the split options from `options`, but for `folds` and `seed`: inner folds use them."""
    own = {name: options.pop(name) for name in ("test_size", "repeats", "leave_one_group_out")}
    return Scheme(folds=options["folds"], seed=options["seed"], **own)


def honest_scheme(scheme: Scheme, table: Table, independent: bool) -> tuple[Scheme, str | None]:
    """The scheme that this table allows, and why it holds nothing out if it does not."""
    if scheme.repeats == 0:
        return scheme, "validation was skipped (--repeats 0)."
    if independent and not table.profile["listed"]:
        raise OptionError("--independent-panel describes a list given with --features.")
    if table.profile["listed"] and not independent:
        return replace(scheme, repeats=0), UNPROVEN_PANEL
    return scheme, None


def cohort_of(table: Table, groups: str | None) -> Cohort:
    """Group by the column `groups`, by subject if it is None, and not at all if it is "none"."""
    assert table.labels is not None
    by_subject = table.subject_column is not None and groups != "none"
    subjects = table.column(str(table.subject_column)) if by_subject else None
    named = None if groups in (None, "none", table.subject_column) else table.column(str(groups))
    cohort = Cohort.of(table.matrix, table.features, table.labels, named, subjects)
    if cohort.group_column is not None:
        table.notes.append(
            f"Samples with the same {cohort.group_column!r} stay together in every split "
            f"({len(set(cohort.samples.groups)):,} groups; see --groups)."
        )
    elif table.subject_column is not None:
        table.notes.append(
            f"--groups none lets one {table.subject_column!r} sit on both sides of a split, so "
            "the scores do not hold for new subjects."
        )
    return cohort
