"""Runs a job as shards on a Dask cluster. See docs/scale-out.md."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bunchtrain._errors import Error, EventError, InputError
from bunchtrain._job import Job, Layer, StrPath, merge
from bunchtrain._shards import Shard, earlier_count, gathering

if TYPE_CHECKING:
    from distributed import Client

_SHARDS_PER_WORKER = 4  # evens out their speeds, while each shard repeats the job's set-up
_MOST_SHARDS = 100_000


def distribute(
    job: Job | Layer,
    out: StrPath,
    *,
    cluster: Any = "local",
    workers: int | None = None,
    cluster_options: Mapping[str, Any] | None = None,
    shards: int | None = None,
    retries: int = 3,
    resume: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Runs the job as shards, merges them into `out` and returns the summary. The result is `job.run(out)`'s.

    Args:
        job: A `Job`, or what makes one. Each shard has one thread, unless the job gives `threads`.
        out: The output folder. Workers that cannot see it send their files through Dask.
        cluster: One to start: "local", "slurm", "htcondor", "pbs", "lsf", "sge", "moab" or "oar". Or a
            running one: a Dask client or cluster, a scheduler's address, or its scheduler file.
        workers: How many local processes or batch jobs to start; by default one for each core, or one job.
        cluster_options: Arguments of Dask's `LocalCluster` or of dask-jobqueue's cluster, such as `memory`.
        shards: By default four for each worker.
        retries: How often a shard is run again after it has failed. Bad input and a failing event are final.
        resume: Goes on from the shards that an interrupted call has left in `out`.
        progress: Gets the number of shards done, and of all.
    """
    from bunchtrain._cluster import (  # Dask is slow to load
        client_of,
        shards_at_once,
        warning_if_no_worker_joins,
    )

    job = job if isinstance(job, Job) else Job(job)
    config = job.config
    if config.get("shard") is not None:
        raise InputError(f"the job is already the shard {config['shard']}; distribute the whole of it")
    if retries < 0 or (workers is not None and workers < 1):
        raise InputError("retries must be at least 0, and workers at least 1")
    if shards is not None and not 1 <= shards <= _MOST_SHARDS:
        raise InputError(f"shards must be from 1 to {_MOST_SHARDS}, not {shards}")
    threads = config.get("threads") or 1

    with gathering(Path(out), resume) as token:
        earlier = earlier_count(token)
        if earlier and shards and earlier != shards:
            raise InputError(
                f"{out}: cannot resume with {shards} shards, since it holds a job cut into {earlier}"
            )
        with client_of(cluster, workers, threads, cluster_options or {}) as client:
            usual = min(_SHARDS_PER_WORKER * shards_at_once(client), config.get("events") or _MOST_SHARDS)
            count = shards or earlier or usual
            parts = [Shard(index, count, token) for index in range(count)]
            try:
                with warning_if_no_worker_joins(client):
                    _run_all(client, job.replace(threads=threads), parts, retries, progress)
            finally:
                token.unlink()  # stops the shards that are still running, before the cluster waits for them
        return merge([part.folder for part in parts], out)


def _run_all(
    client: "Client",
    job: Job,
    shards: list[Shard],
    retries: int,
    progress: Callable[[int, int], object] | None,
) -> None:
    """Dask itself moves the shards of a lost worker to another; what it gives up on is submitted anew."""
    from distributed import as_completed

    attempts: Counter[Shard] = Counter()
    running = {}
    finished = as_completed(loop=client.loop)

    def submit(shard: Shard) -> None:
        attempts[shard] += 1
        key = f"shard-{shard.index}-{attempts[shard]}-{shard.token.name}"
        future = client.submit(shard.run, job, key=key, priority=-shard.index)
        running[future] = shard
        finished.add(future)

    try:
        for shard in shards:
            submit(shard)
        for future in finished:
            shard = running.pop(future)
            try:
                files = future.result()
            except (InputError, EventError):
                raise
            except CancelledError as error:
                raise Error(f"shard {shard} was cancelled, or the scheduler is gone: {error}") from error
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                if attempts[shard] > retries:
                    raise Error(f"shard {shard} failed {attempts[shard]} times, last with {cause}") from error
                warnings.warn(f"shard {shard} is run again after {cause}", stacklevel=3)
                submit(shard)
            else:
                shard.store(files)
                if progress is not None:
                    progress(len(shards) - len(running), len(shards))
            finally:
                future.release()
    finally:
        for future in running:
            future.release()
