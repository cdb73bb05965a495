"""galaxy/launch.sh keeps compiled code between jobs, and only where that is safe."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GALAXY = Path(__file__).parent.parent / "galaxy"


@pytest.fixture
def launch(tmp_path):
    """Run a job in tmp_path/job from a copy of the tools, which it must leave as they are."""
    tools, job = tmp_path / "tools", tmp_path / "job"
    shutil.copytree(GALAXY / "hdselect", tools / "hdselect", ignore=lambda *_: ["__pycache__"])
    shutil.copy(GALAXY / "launch.sh", tools)
    job.mkdir()
    installed = set(tools.rglob("*"))

    def run(*arguments, **environment):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        command = ["sh", tools / "launch.sh", *arguments]
        subprocess.run(command, cwd=job, env={"PATH": path, **environment}, check=True)
        assert set(tools.rglob("*")) == installed

    return run


def folder(path, mode):
    path.mkdir()
    path.chmod(mode)
    return path


def test_a_second_job_compiles_nothing(launch, simulated, tmp_path):
    home = folder(tmp_path / "home", 0o755)
    job = ["train", simulated / "new_cohort.tsv", "--method", "published", "--repeats", "0"]

    def cached():
        return {path: path.stat().st_mtime_ns for path in home.rglob("*") if path.is_file()}

    launch(*job, "-o", "first", HOME=home)
    first = cached()
    assert {".nbc", ".json"} <= {path.suffix for path in first}  # kernels, and the font list
    launch(*job, "-o", "second", HOME=home)
    assert cached() == first


@pytest.mark.parametrize(("variable", "mode"), [("HOME", 0o1757), ("HDSELECT_CACHE_DIR", 0o775)])
def test_a_folder_that_others_can_write_to_is_not_used(launch, simulated, tmp_path, variable, mode):
    shared = folder(tmp_path / "shared", mode)
    launch("stats", simulated / "new_cohort.tsv", "-o", "out", **{variable: shared})
    assert not list(shared.iterdir())
    assert list((tmp_path / "job/cache/matplotlib").iterdir())


def test_the_administrator_can_name_the_folder(launch, simulated, tmp_path):
    home, cache = folder(tmp_path / "home", 0o700), tmp_path / "cache"
    launch("stats", simulated / "new_cohort.tsv", "-o", "out", HOME=home, HDSELECT_CACHE_DIR=cache)
    assert list((cache / "matplotlib").iterdir())
    assert not list(home.iterdir())
