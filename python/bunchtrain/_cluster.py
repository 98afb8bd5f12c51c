"""Starts a Dask cluster, or connects to one."""

import logging
import os
import shutil
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster, Status

from bunchtrain._errors import Error, InputError

_BATCH_SYSTEMS = {
    "slurm": "SLURMCluster",
    "htcondor": "HTCondorCluster",
    "pbs": "PBSCluster",
    "lsf": "LSFCluster",
    "sge": "SGECluster",
    "moab": "MoabCluster",
    "oar": "OARCluster",
}
_NO_DASHBOARD = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
_REPLACE_INTERVAL_S = 1
_PATIENCE_S = 60


@contextmanager
def client_of(
    cluster: Any, workers: int | None, threads: int, options: Mapping[str, Any]
) -> Iterator[Client]:
    """Closes what it started, and only that. A worker runs one shard at a time, on `threads` threads."""
    kind = cluster.lower() if isinstance(cluster, str) else None
    with ExitStack() as started:
        if kind == "local":
            cluster = started.enter_context(_local(workers, threads, options))
        elif kind in _BATCH_SYSTEMS:
            cluster = started.enter_context(_batch(kind, threads, options))
            started.callback(_give_up_refused_jobs, cluster)
            _submit(cluster, workers or 1)
            started.enter_context(_replacing_lost_jobs(cluster, workers or 1))
        elif workers is not None or options:
            raise InputError("a running cluster takes neither a number of workers nor options")
        yield cluster if isinstance(cluster, Client) else started.enter_context(_connect(cluster))


def shards_at_once(client: Client) -> int:
    """The cores of batch jobs that still wait in a queue count too."""
    planned = getattr(client.cluster, "worker_spec", {}).values()
    queued = sum(spec["options"].get("cores") or 1 for spec in planned)
    return int(max(sum(client.nthreads().values()), queued, 1))


@contextmanager
def warning_if_no_worker_joins(client: Client) -> Iterator[None]:
    def check() -> None:
        if client.status == "running" and not client.nthreads():
            message = "the cluster has no worker yet; they wait in a queue, or their logs say why they failed"
            warnings.warn(message, stacklevel=1)

    timer = threading.Timer(_PATIENCE_S, check)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _local(workers: int | None, threads: int, options: Mapping[str, Any]) -> LocalCluster:
    from dask.system import CPU_COUNT

    # Dask runs the code of whoever connects, so nothing listens beyond this machine.
    defaults = {
        "n_workers": workers or max(CPU_COUNT // threads, 1),
        "threads_per_worker": 1,
        "memory_limit": 0,  # Dask can free none of a job's memory
        "silence_logs": logging.CRITICAL,  # the caller reports each failure itself
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": dict(_NO_DASHBOARD),
    }
    if options.get("processes", True):  # Ctrl-C reaches the workers too, but the caller ends them
        defaults["preload"] = ["import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"]
    if "dashboard_address" in options:
        del defaults["scheduler_kwargs"]
    try:
        return LocalCluster(**{**defaults, **options})
    except (TypeError, ValueError, RuntimeError) as error:
        raise (InputError if options else Error)(f"the local cluster does not start: {error}") from error


def _batch(kind: str, threads: int, options: Mapping[str, Any]) -> Any:
    import dask_jobqueue

    cluster_type = getattr(dask_jobqueue, _BATCH_SYSTEMS[kind])
    command = cluster_type.job_cls.submit_command.split()[0]
    if shutil.which(command) is None:
        raise InputError(f"cannot use {kind}: its command {command} is not on the PATH")
    if threads > 1:  # Dask would take each of the cores for a shard of its own
        raise InputError(f"on {kind}, each core runs a shard on one thread; leave out the job's threads")
    defaults = {
        "processes": 1,  # Dask notices the loss of no other batch job, and shards release the GIL
        "security": True,  # TLS with new keys: Dask runs the code of whoever connects
        "shared_temp_directory": str(Path.cwd()),  # for those keys
    }
    try:
        scheduler = {**_NO_DASHBOARD, **options.get("scheduler_options", {})}
        return cluster_type(**{**defaults, **options, "scheduler_options": scheduler})
    except (TypeError, ValueError) as error:
        raise InputError(f"the options of the {kind} cluster: {error}") from error


def _submit(cluster: Any, workers: int) -> None:
    """Waits for the batch system's answer: `scale` alone would only log a refusal."""

    async def scale() -> None:
        cluster.scale(jobs=workers)
        await cluster

    try:
        cluster.sync(scale)
    except (RuntimeError, ValueError) as error:
        raise Error(f"the batch system refused the workers: {error}") from error


def _give_up_refused_jobs(cluster: Any) -> None:
    """Dask cannot close a cluster that holds a job which it has yet to submit."""
    for job in list(cluster.workers.values()):
        if job.status == Status.created:
            job.status = Status.failed


@contextmanager
def _replacing_lost_jobs(cluster: Any, workers: int) -> Iterator[None]:
    """Dask forgets a job that has died or run out of time, and the next `scale` submits another."""
    ended = threading.Event()

    def replace() -> None:
        while not ended.wait(_REPLACE_INTERVAL_S):
            cluster.scale(jobs=workers)

    thread = threading.Thread(target=replace, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _connect(cluster: Any) -> Client:
    named = isinstance(cluster, str | os.PathLike)
    try:
        if named and Path(cluster).is_file():
            return Client(scheduler_file=os.fspath(cluster), set_as_default=False)
        if not named or ":" in os.fspath(cluster):
            return Client(cluster, set_as_default=False)
    except OSError as error:
        raise Error(f"cannot reach the scheduler {cluster}: {error}") from error
    kinds = ", ".join(["local", *_BATCH_SYSTEMS])
    raise InputError(
        f"the cluster {os.fspath(cluster)!r} is no HOST:PORT, no scheduler file and none of {kinds}"
    )
