"""Running tasks through joblib on a Dask or Spark cluster. The matrix goes to each worker once."""

import os
import socket
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from joblib import Parallel, delayed, parallel_config

from hdselect.errors import DataError, OptionError, import_extra
from hdselect.samples import Samples

Task = Callable[[Samples], Any]
CONNECT_SECONDS = 5
WORKER_SECONDS = 600  # a batch queue can take minutes to start the first worker


def run_on_cluster(tasks: Sequence[Task], samples: Samples, address: str) -> Iterator[Any]:
    """Yield each task's result on `samples`, in order."""
    engine = _spark if is_spark(address) else _dask
    bare = replace(samples, values=np.empty((0, 0)))
    try:
        yield from engine(
            address, samples.values, lambda matrix: (delayed(_run)(t, bare, matrix) for t in tasks)
        )
    except (DataError, OptionError):
        raise
    except Exception as error:  # each engine has its own kinds, and passes on its workers'
        cause = (str(error).strip().splitlines() or [type(error).__name__])[-1]
        raise DataError(
            f"The cluster at {address} failed: {cause}\n"
            "Check that its workers run, and have the same hdselect as this machine."
        ) from error


def is_spark(address: str) -> bool:
    return address.startswith(("spark://", "k8s://", "local[")) or address in ("local", "yarn")


def check_cluster(address: str) -> None:
    """Fail within seconds where the engines themselves would retry for minutes."""
    extra, module = ("spark", "joblibspark") if is_spark(address) else ("dask", "distributed")
    import_extra(module, extra, f"--cluster {address}")
    if is_spark(address) and not address.startswith("spark://"):
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise OptionError(f"--cluster is tcp://HOST:PORT or spark://HOST:PORT, not {address!r}.")
    try:
        socket.create_connection((host, port), CONNECT_SECONDS).close()
    except OSError as error:
        raise DataError(
            f"Cannot reach the cluster at {address}: {error}. Check the address, and that it runs."
        ) from error


def _run(task: Task, samples: Samples, matrix: Any) -> Any:
    values = matrix if isinstance(matrix, np.ndarray) else matrix.value  # Spark's broadcast
    return task(replace(samples, values=values, memo={}))


def _dask(address: str, values: np.ndarray, calls: Callable[[Any], Any]) -> Iterator[Any]:
    from distributed import Client

    with Client(address, timeout=CONNECT_SECONDS) as client, warnings.catch_warnings():
        # A task rather than scattered data: the scheduler can send it again if its workers die.
        warnings.filterwarnings("ignore", "Sending large graph")
        matrix = client.submit(np.asarray, values, pure=False)
        client.wait_for_workers(1, WORKER_SECONDS)
        with parallel_config("dask", client=client):
            yield from Parallel(-1, batch_size=1, pre_dispatch="all", return_as="generator")(
                calls(matrix)
            )


def _spark(address: str, values: np.ndarray, calls: Callable[[Any], Any]) -> Iterator[Any]:
    from joblibspark import register_spark
    from pyspark.sql import SparkSession

    builder = SparkSession.builder.master(address).appName("hdselect")
    builder.config("spark.ui.enabled", "false").config("spark.ui.showConsoleProgress", "false")
    if address.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    with builder.getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        register_spark()
        with parallel_config("spark"):
            yield from Parallel(-1, batch_size=1)(calls(spark.sparkContext.broadcast(values)))
