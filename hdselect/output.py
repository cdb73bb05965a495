"""Writing results, so that a folder holds one whole run or what it held before."""

import json
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from hdselect.errors import DataError, listing

# Lists the files that each kind of run wrote, so that a rerun removes those and no others.
MANIFEST = ".hdselect.json"
SCORE_FORMAT = "%.6g"


def write_tsv(frame: pd.DataFrame, path: Path) -> None:
    """Write a result table: one header line, no index, scores to 6 significant digits."""
    frame.to_csv(
        path, sep="\t", index=False, float_format=SCORE_FORMAT, na_rep="NA", lineterminator="\n"
    )


def write_json(content: dict[str, Any], path: Path) -> None:
    text = json.dumps(_rounded(content), indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return None if pd.isna(value) else float(SCORE_FORMAT % value)
    return value


@contextmanager
def results_folder(
    folder: Path, kind: str, inputs: Iterable[str | Path | None] = (), writes: Iterable[str] = ()
) -> Iterator[Path]:
    """Yield a staging folder whose files move into `folder` if the block ends well.

    They replace all that an earlier run of the same `kind` left. Files of another kind of run,
    and the `inputs`, are never replaced: name what the run `writes` to learn that before the work.
    """
    inputs = [Path(path).resolve() for path in inputs if path is not None]
    _claim(folder, kind, inputs, writes)
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as name:
            staging = Path(name)
            yield staging
            names = sorted(path.name for path in staging.iterdir())
            manifest = _claim(folder, kind, inputs, names)
            write_json({**manifest, kind: names}, staging / MANIFEST)
            with _uninterrupted():
                for stale in set(manifest.get(kind, [])) - set(names):
                    (folder / stale).unlink(missing_ok=True)
                for fresh in [*names, MANIFEST]:
                    (staging / fresh).replace(folder / fresh)
    except BaseException:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        raise


def _claim(folder: Path, kind: str, inputs: list[Path], names: Iterable[str]) -> dict[str, Any]:
    """Return the folder's manifest, or refuse if writing `names` there would lose something."""
    present = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    try:
        listed = json.loads((folder / MANIFEST).read_bytes()) if MANIFEST in present else {}
    except ValueError as error:
        raise DataError(f"{folder / MANIFEST} is damaged. Delete it, or change -o.") from error
    manifest = {run: sorted(present.intersection(files)) for run, files in listed.items()}
    touched = present & {*names, *manifest.get(kind, [])}
    for run, files in manifest.items():
        if run != kind and (clash := sorted(touched.intersection(files))):
            raise DataError(
                f"{folder} holds {listing(clash)} from a {run} run. Give -o another folder."
            )
    for name in sorted(touched):
        if (folder / name).resolve() in inputs:
            raise DataError(f"{folder / name} is an input of this run. Give -o another folder.")
        if (folder / name).is_dir():
            raise DataError(f"{folder / name} is a folder, not a result. Give -o another folder.")
    return manifest


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C for the few renames that swap one run for another."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
