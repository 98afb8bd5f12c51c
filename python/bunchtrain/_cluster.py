"""Starts a Dask cluster, or connects to one."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster

from bunchtrain import Error, InputError

_BATCH_SYSTEMS = {
    "slurm": "SLURMCluster",
    "htcondor": "HTCondorCluster",
    "pbs": "PBSCluster",
    "lsf": "LSFCluster",
    "sge": "SGECluster",
    "moab": "MoabCluster",
    "oar": "OARCluster",
}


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
            _submit(cluster, workers or 1)
        elif workers is not None or options:
            raise InputError("a running cluster takes neither a number of workers nor options")
        yield cluster if isinstance(cluster, Client) else started.enter_context(_connect(cluster))


def shards_at_once(client: Client) -> int:
    """Workers that still wait in a queue count too."""
    return max(sum(client.nthreads().values()), len(getattr(client.cluster, "plan", ())), 1)


def _local(workers: int | None, threads: int, options: Mapping[str, Any]) -> LocalCluster:
    from dask.system import CPU_COUNT

    # Dask runs the code of whoever connects, so nothing listens beyond this machine.
    defaults = {
        "n_workers": workers or max(CPU_COUNT // threads, 1),
        "threads_per_worker": 1,
        "memory_limit": 0,  # Dask can free none of a job's memory
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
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
    try:
        return cluster_type(**options)
    except (TypeError, ValueError) as error:
        raise InputError(f"the options of the {kind} cluster: {error}") from error


def _submit(cluster: Any, workers: int) -> None:
    """Waits for the batch system's answer: `scale` alone would only log a refusal."""

    async def scale() -> None:
        cluster.scale(workers)
        await cluster

    try:
        cluster.sync(scale)
    except (RuntimeError, ValueError) as error:
        raise Error(f"the batch system refused the workers: {error}") from error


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
