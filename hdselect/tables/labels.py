"""Classes: one spelling for each, which one is the case, and who gave several samples."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from hdselect.errors import DataError, OptionError, listing
from hdselect.tables.vocabulary import SUBJECT, word

CASE_NOTE = "The case class is"
CONTROL_WORDS = {
    *("control", "controls", "ctrl", "ctr", "ctl", "hc", "healthy", "normal", "benign"),
    *("negative", "neg", "no", "n", "not", "false", "0", "none", "absent", "unaffected"),
    *("untreated", "placebo", "baseline", "reference", "wt", "wildtype", "lean", "leanness"),
}


def spelling(name: str) -> str:
    """What the spellings of one category have in common."""
    name = re.sub(r"^(-?\d+)[.,]0+$", r"\1", name)  # pandas writes 1.0 in a column with gaps
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def categories(column: pd.Series) -> pd.Series:
    """Give values that differ only in case or spacing their commonest spelling."""
    counts = column.value_counts()
    chosen: dict[str, str] = {}
    for name in sorted(counts.index, key=lambda name: (-counts[name], name)):
        chosen.setdefault(spelling(name), name)
    return column.map({name: chosen[spelling(name)] for name in counts.index}).astype(object)


def find_classes(wanted: Iterable[str], labels: pd.Series, option: str) -> list[str]:
    """The classes that an option names, as `labels` spells them."""
    present = {spelling(name): name for name in labels.dropna().unique()}
    if unknown := [name for name in wanted if spelling(name) not in present]:
        raise DataError(
            f"{option} names {listing(unknown)}, but the classes are "
            f"{listing(sorted(present.values()), 20)}."
        )
    return [present[spelling(name)] for name in wanted]


def in_classes(labels: pd.Series | None, classes: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """Which samples are in one of `classes`, and a note on the others."""
    if labels is None:
        raise OptionError("--classes needs a class column. Give --label.")
    wanted = find_classes([str(name) for name in classes], labels, "--classes")
    if not wanted:
        raise OptionError("--classes names no class.")
    kept = labels.isin(wanted).to_numpy()
    note = f"Samples left out for being in no class of --classes: {(~kept).sum():,}."
    return kept, [] if kept.all() else [note]


def case_class(labels: pd.Series, positive: str | None) -> tuple[str | None, list[str]]:
    """The positive class of two, and a note that says why."""
    classes = sorted(labels.dropna().unique(), key=spelling)
    if positive is not None:
        if len(classes) > 2:
            raise OptionError(
                f"--positive needs two classes, but there are {len(classes)}: {listing(classes)}. "
                "Choose two with --classes."
            )
        [case], reason = find_classes([str(positive)], labels, "--positive"), "--positive says so"
    elif len(classes) != 2:
        return None, []
    elif _like_control(classes[1], classes[0]) and not _like_control(*classes):
        case, reason = classes[0], f"{classes[1]!r} is named like a control"
    elif _like_control(*classes) and not _like_control(classes[1], classes[0]):
        case, reason = classes[1], f"{classes[0]!r} is named like a control"
    else:
        case, reason = classes[1], "it is last in alphabetical order (see --positive)"
    return case, [f"{CASE_NOTE} {case!r}, because {reason}."]


def _like_control(name: str, other: str) -> bool:
    words = re.findall(r"[^\W_]+", spelling(name))
    negated = bool(words) and (words[0] == "non" or "".join(words) == "non" + spelling(other))
    # A digit or letter is a code only on its own: "stage 0" and "N 2" name no controls.
    return negated or any(
        part in CONTROL_WORDS and (len(part) > 1 or len(words) == 1) for part in words
    )


def subject_column(metadata: pd.DataFrame | None) -> str | None:
    """The first column that is named like a subject and has repeats."""
    for name, column in () if metadata is None else metadata.items():
        if word(name) in SUBJECT and not column.dropna().is_unique:
            return name
    return None
