"""Real Dask and Spark clusters on this machine give the same tables as a plain run."""

import json
import shutil
import socket
import subprocess
import sys
import time

import pytest

# The engines' own shutdown is not warning-free.
pytestmark = pytest.mark.filterwarnings("ignore")


def results(folder):
    summary = json.loads((folder / "summary.json").read_text())
    return summary["validation"], {path.name: path.read_bytes() for path in folder.glob("*.tsv")}


@pytest.fixture(scope="module")
def command(simulated):
    options = ["--levels", "4,8", "--repeats", "2", "--permutations", "6", "--no-report"]
    return [sys.executable, "-m", "hdselect", "select", simulated / "cohort.tsv", *options]


@pytest.fixture(scope="module")
def plain(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    subprocess.run([*command, "-o", folder], check=True)
    return results(folder)


@pytest.fixture
def dask():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield cluster, client


def test_dask(dask, command, plain, tmp_path):
    cluster, client = dask
    subprocess.run([*command, "--cluster", cluster.scheduler_address, "-o", tmp_path], check=True)
    assert results(tmp_path) == plain
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_killing_a_dask_worker_changes_nothing(dask, command, plain, tmp_path):
    cluster, client = dask
    arguments = [*command, "--cluster", cluster.scheduler_address, "-o", tmp_path]
    with subprocess.Popen(arguments) as process:
        victim = cluster.workers[0]
        while not any("run" in key for key in client.processing().get(victim.worker_address, ())):
            assert process.poll() is None, "the run ended before a worker could be killed"
            time.sleep(0.01)
        victim.process.process.kill()
        assert process.wait(300) == 0
    assert results(tmp_path) == plain


def test_spark(command, plain, tmp_path):
    pytest.importorskip("joblibspark")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    subprocess.run([*command, "--cluster", "local[2]", "-o", tmp_path], check=True)
    assert results(tmp_path) == plain


@pytest.mark.parametrize(("scheme", "module"), [("tcp", "distributed"), ("spark", "joblibspark")])
def test_an_unreachable_cluster_is_an_error(run, simulated, tmp_path, scheme, module):
    pytest.importorskip(module)
    with socket.socket() as closed:  # bound and not listening, so that nobody else has the port
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        arguments = [simulated / "cohort.tsv", "--cluster", address, "-o", tmp_path]
        assert "Cannot reach the cluster" in run("train", *arguments, status=1).stderr
