"""model.npz: a fitted model in a NumPy archive, without pickle.

`header` is UTF-8 JSON: format, version, options, classes, feature names and what reading must
repeat. `features` are the positions of the names that the model uses, and `fingerprints` are
hashes of the training samples. The other arrays are the method's, random vectors included.
"""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import Any

import numpy as np

from hdselect import __version__
from hdselect.errors import DataError
from hdselect.fingerprints import fingerprints, pick_witnesses
from hdselect.learner import Fitted, Learner
from hdselect.methods import METHODS
from hdselect.methods.base import Search, Settings, Step
from hdselect.samples import Samples

FORMAT = 1
MARK = "hdselect model"


@dataclass(frozen=True)
class StoredModel:
    """`fitted` refers to features by their position among all `n_features` of the input."""

    learner: Learner
    fitted: Fitted
    classes: list[Any]
    n_features: int
    names: list[str] | None
    witnesses: list[int]
    fingerprints: np.ndarray
    positive: str | None = None
    profile: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        learner: Learner,
        fitted: Fitted,
        samples: Samples,
        ids: Sequence[Any] | np.ndarray,
        classes: list[Any],
        names: list[str] | None,
    ) -> "StoredModel":
        """From a fit to `samples`, whose `ids` are in their own order and may be empty."""
        witnesses = pick_witnesses(samples.n_features, fitted.features)
        named = samples.take(slice(len(ids)))
        prints = fingerprints(ids, named.keep(fitted.features), named.keep(witnesses).by_sample())
        shuffled = prints[np.lexsort(prints.T)]  # their order would hint at the IDs
        positions = samples.columns
        fitted, witnessed = fitted.renumbered(positions), positions[witnesses].tolist()
        return cls(learner, fitted, classes, len(positions), names, witnessed, shuffled)

    def save(self, path: str | PathLike[str]) -> None:
        fitted, search = self.fitted, self.fitted.search
        header = {
            "mark": MARK,
            "format": FORMAT,
            "version": __version__,
            **{name: getattr(self, name) for name in _PLAIN},
            # Threads belong to the machine, not to the model.
            "learner": asdict(replace(self.learner, jobs=None)),
            "settings": asdict(replace(fitted.settings, jobs=1)),
            "temperature": fitted.temperature,
            "tuning": fitted.tuning,
            "search": search and _pack_search(search),
        }
        text = json.dumps(header, default=lambda value: np.asarray(value).tolist())
        arrays: dict[str, Any] = {
            "header": np.frombuffer(text.encode(), np.uint8),
            "features": fitted.features,
            "fingerprints": self.fingerprints,
            **fitted.model.to_arrays(),
        }
        with open(path, "wb") as file:  # a name would have ".npz" added to it
            np.savez(file, **arrays)

    @classmethod
    def load(cls, path: str | PathLike[str], jobs: int | None = None) -> "StoredModel":
        header, arrays = _open(path)
        try:
            learner = Learner(**header["learner"] | {"jobs": jobs})
            fitted = Fitted(
                METHODS[learner.method].load(arrays, len(arrays["features"])),
                arrays["features"],
                header["temperature"],
                Settings(**header["settings"] | {"jobs": learner.threads}),
                header["search"] and _unpack_search(header["search"]),
                header["tuning"],
            )
            plain = {name: header[name] for name in _PLAIN}
            return cls(learner, fitted, fingerprints=arrays["fingerprints"], **plain)
        except (KeyError, TypeError, ValueError) as error:
            raise DataError(
                f"{path} is a damaged hdselect model ({error}). Train it again."
            ) from error


_PLAIN = ("classes", "n_features", "names", "witnesses", "positive", "profile")


def _open(path: str | PathLike[str]) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    foreign = DataError(
        f"{path} is not an hdselect model. Give the model.npz that train or select wrote."
    )
    with open(path, "rb") as file:
        if not b"PK\x03\x04".startswith(file.read(4)):
            raise foreign
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            header = json.loads(arrays.pop("header").tobytes())
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise DataError(f"{path} is truncated or damaged. Copy it again.") from error
        except (KeyError, ValueError, AttributeError) as error:
            raise foreign from error
    if not isinstance(header, dict) or header.get("mark") != MARK:
        raise foreign
    if header.get("format") != FORMAT:
        raise DataError(
            f"{path} has model format {header.get('format')}, from a newer hdselect "
            f"({header.get('version')}). This is {__version__}, with format {FORMAT}: upgrade."
        )
    return header, arrays


def _pack_search(search: Search) -> dict[str, Any]:
    steps = [[new, step.score, step.accuracy] for step, new in search.growth()]
    return {**vars(search), "path": steps, "chosen": len(search.chosen.features)}


def _unpack_search(packed: dict[str, Any]) -> Search:
    path, features = [], np.empty(0, np.int64)
    for new, score, accuracy in packed["path"]:
        features = np.append(features, new)
        path.append(Step(features, score, accuracy))
    chosen = {len(step.features): step for step in path}[packed["chosen"]]
    return replace(Search(**packed), path=path, chosen=chosen)
