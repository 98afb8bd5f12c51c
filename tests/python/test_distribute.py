"""Real Dask schedulers and worker processes, all on the loopback address."""

import json
import os
import signal
import subprocess
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import sleep
from typing import Any, cast

import psutil
import pytest
from distributed import Client

from bunchtrain import Analyser, Error, InputError, Job, distribute
from bunchtrain._cluster import client_of
from bunchtrain._shards import Shard
from tests.standalone.program import TIMEOUT, Output, Program, chain_job, wait_until


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with client_of("local", 3, 1, {}) as started:
        yield started


@pytest.fixture(scope="module")
def whole(tmp_path_factory: pytest.TempPathFactory) -> Output:
    output = Output(tmp_path_factory.mktemp("whole"))
    Job(chain_job()).run(output.folder)
    return output


def worker_processes(client: Client) -> list[psutil.Process]:
    return [psutil.Process(pid) for pid in client.run(os.getpid).values()]


def test_a_local_cluster_listens_on_loopback_alone(client: Client) -> None:
    processes = [psutil.Process(), *worker_processes(client)]
    sockets = [each for process in processes for each in process.net_connections() if each.status == "LISTEN"]
    assert {each.laddr[0] for each in sockets if each.laddr} == {"127.0.0.1"}


def test_three_workers_of_which_one_is_killed_give_the_single_run(client: Client, tmp_path: Path) -> None:
    job = Job("lep.json", events=30_000, digest=True, commit_interval="10 ms")
    single, shared = Output(tmp_path / "single"), Output(tmp_path / "shared")
    workers = worker_processes(client)
    assert len(workers) == 3

    def freeze_in_mid_shard() -> Output | None:
        """A worker that is stopped cannot finish its shard while we look."""
        for worker in workers:
            worker.suspend()
            for link in Path(f"/proc/{worker.pid}/fd").iterdir():
                with suppress(OSError):
                    shard = Output(link.readlink())
                    if shard.folder.name.startswith("shard-") and 0 < shard.committed_events() < 4000:
                        worker.kill()
                        return shard
            worker.resume()
        return None

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(distribute, job, shared.folder, cluster=client, shards=6)
        while not freeze_in_mid_shard():
            assert not running.done(), f"no worker was killed: {running.result()}"
            sleep(0.002)
        summary = running.result(TIMEOUT)

    expected = job.run(single.folder)
    assert (summary["events"], summary["digest"]) == (30_000, expected["digest"])
    assert shared.files()["histograms.yoda"] == single.files()["histograms.yoda"]
    assert [shared.results(label) for label in expected["modules"]] == [
        module["results"] for module in expected["modules"].values()
    ]
    assert "cross_section_pb" in shared.results("hard")
    assert sorted(path.name for path in shared.folder.iterdir()) == sorted(single.files())


def test_event_files_merge_through_a_scheduler_s_address(
    client: Client, whole: Output, tmp_path: Path
) -> None:
    seen = []
    address = client.scheduler_info()["address"]
    distribute(chain_job(), tmp_path, cluster=address, shards=4, progress=lambda *both: seen.append(both))
    assert Output(tmp_path).differences_from(whole) == []
    assert seen == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_file_with_a_path_of_its_own_is_merged_into_the_folder(
    client: Client, whole: Output, tmp_path: Path
) -> None:
    job = Job(chain_job(), settings={"modules.csv.file": str(tmp_path / "tracks.csv")})
    distribute(job, tmp_path / "out", cluster=client, shards=2)
    assert Output(tmp_path / "out").differences_from(whole) == []
    assert not (tmp_path / "tracks.csv").exists()


def test_a_python_analyser_travels_and_its_sums_merge(client: Client, tmp_path: Path) -> None:
    numbers = Analyser(lambda batch: {"sum": batch.event_numbers.sum()}, "gun")
    job = Job({"events": 10}, modules={"gun": {"type": "ParticleGun"}, "numbers": numbers})
    assert distribute(job, tmp_path, cluster=client, shards=3)["modules"]["numbers"]["results"] == {"sum": 45}


def test_workers_that_cannot_see_the_folder_send_their_files(
    client: Client, whole: Output, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    unseen, submit = tmp_path / "elsewhere", client.submit

    def submit_unseen(run: Any, job: Job, **options: Any) -> Any:
        return submit(replace(run.__self__, token=unseen / "token").run, job, **options)

    monkeypatch.setattr(client, "submit", submit_unseen)
    distribute(chain_job(), tmp_path / "out", cluster=client, shards=3)
    assert Output(tmp_path / "out").differences_from(whole) == []
    assert not unseen.exists()


def test_a_failed_shard_is_retried_and_a_failed_call_resumes(
    client: Client, whole: Output, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    failures, submit = 0, client.submit

    def submit_to_a_bad_disk(run: Any, job: Job, **options: Any) -> Any:
        nonlocal failures
        shard: Shard = run.__self__
        if shard.index == 1 and failures > 0:
            failures -= 1
            return submit(os.stat, tmp_path / "absent", **options)
        return submit(run, job, **options)

    monkeypatch.setattr(client, "submit", submit_to_a_bad_disk)
    failures = 2
    with pytest.warns(UserWarning, match="shard 1/3 is run again after FileNotFoundError"):
        distribute(chain_job(), tmp_path / "retried", cluster=client, shards=3, retries=2)
    assert Output(tmp_path / "retried").differences_from(whole) == []

    out = tmp_path / "resumed"
    failures = 1
    with pytest.raises(Error, match="shard 1/3 failed 1 times"):
        distribute(chain_job(), out, cluster=client, shards=3, retries=0)
    assert Output(out).files() == {}
    distribute(chain_job(), out, cluster=client, resume=True)
    assert Output(out).differences_from(whole) == []


def test_resuming_keeps_finished_shards_and_refuses_those_of_another_job(
    client: Client, whole: Output, tmp_path: Path
) -> None:
    earlier = tmp_path / ".shards" / "shard-0-of-2"
    Job(chain_job(), seed=2).run(earlier, shard="0/2")
    with pytest.raises(InputError, match="cut into 2"):
        distribute(chain_job(), tmp_path, cluster=client, shards=3, resume=True)
    with pytest.raises(InputError, match=r"holds another job \(seed"):
        distribute(chain_job(), tmp_path, cluster=client, resume=True)

    Job(chain_job(), backend="emulated").run(earlier, shard="0/2")
    assert "emulated" in distribute(chain_job(), tmp_path, cluster=client, resume=True)["backend"]
    assert Output(tmp_path).differences_from(whole) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"cluster": "slrum"}, "none of local, slurm"),
        ({"cluster": "htcondor"}, "condor_submit is not on the PATH"),
        ({"shards": 0}, "shards must be"),
        ({"workers": 0}, "workers at least 1"),
        ({"cluster": "absent.json", "workers": 2}, "a running cluster"),
        ({"job": {**chain_job(), "shard": "0/2"}}, "already the shard"),
    ],
)
def test_bad_input(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, arguments: Any, cause: str) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=cause):
        distribute(**{"job": chain_job(), "out": tmp_path, **arguments})


@pytest.mark.clusters
def test_a_cluster_without_workers_is_reported_and_waited_for(
    whole: Output, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("bunchtrain._cluster._PATIENCE_S", 0)
    with client_of("local", 1, 1, {"n_workers": 0}) as empty, warnings.catch_warnings():
        warnings.filterwarnings("always", "the cluster has no worker yet")
        warnings.showwarning = lambda *_, **__: cast(Any, empty.cluster).scale(1)
        distribute(chain_job(), tmp_path, cluster=empty)
    assert Output(tmp_path).differences_from(whole) == []


@pytest.mark.clusters
def test_ctrl_c_ends_the_command_with_one_line_and_it_resumes(build: Path, tmp_path: Path) -> None:
    program = Program(build / "bin" / "bunchtrain", tmp_path)
    job = ("lep.json", "--events=40000", "--set=digest=true")
    command = ("distribute", *job, "--workers=1", "--shards=8")
    with subprocess.Popen(
        [program.path, *command, "--out=out"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as process:
        try:
            wait_until(lambda: any(tmp_path.glob("out/.shards/*/summary.json")), process)
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            errors = process.communicate(timeout=TIMEOUT)[1]
        finally:
            process.kill()
    said = [line for line in errors.splitlines() if not line.endswith("/8 shards")]
    assert (process.returncode, said) == (1, ["bunchtrain: interrupted; add --resume to go on"])
    resumed, single = program.produce(*command, "--resume"), program.produce("run", *job, out="single")
    assert resumed.summary["digest"] == single.summary["digest"]


@pytest.fixture
def on_slurm(
    build: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Iterator[tuple[Program, list[str]]]:
    """Stand-ins for sbatch and scancel, which run the job script here. The queue `closed` takes no job."""
    scripts = {
        "sbatch": 'if grep -q closed "$1"; then echo "no such queue" >&2; exit 1; fi\n'
        'cp "$1" submitted.sh; setsid bash submitted.sh >worker.log 2>&1 &\n'
        'echo $! >>jobs; echo "Submitted batch job $!"',
        "scancel": 'grep -qx "$1" jobs && kill -- "-$1"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "jobs").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    options = {
        "cores": 1,
        "memory": "2GB",
        "nanny": False,
        "scheduler_options": {"host": "127.0.0.1"},
        "worker_extra_args": ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    }
    program = Program(build / "bin" / "bunchtrain", tmp_path)
    command = ["distribute", program.write("chain.json", chain_job()), "--cluster", "slurm"]
    yield program, command + [f"--cluster-option={key}={json.dumps(value)}" for key, value in options.items()]
    for job in (tmp_path / "jobs").read_text().split():
        with suppress(ProcessLookupError):
            os.killpg(int(job), signal.SIGKILL)


@pytest.mark.clusters
def test_the_command_runs_on_dask_jobqueue_and_replaces_a_lost_batch_job(
    on_slurm: tuple[Program, list[str]], whole: Output, monkeypatch: pytest.MonkeyPatch
) -> None:
    program, command = on_slurm
    monkeypatch.setenv("DASK_DISTRIBUTED__DEPLOY__LOST_WORKER_TIMEOUT", "10ms")
    command = [str(program.path), *command, "--cluster-option=queue=short", "--shards=12", "--out=out"]
    out, jobs = program.folder / "out", program.folder / "jobs"
    with subprocess.Popen(command, cwd=program.folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: any(out.glob(".shards/shard-*")), process)
            os.killpg(int(jobs.read_text()), signal.SIGKILL)
            errors = process.communicate(timeout=TIMEOUT)[1]
        finally:
            process.kill()
    assert process.returncode == 0, errors
    assert Output(out).differences_from(whole) == []
    assert len(jobs.read_text().split()) == 2
    script = (program.folder / "submitted.sh").read_text()
    assert "#SBATCH -p short" in script
    assert " tls://127.0.0.1:" in script


@pytest.mark.clusters
def test_a_batch_system_s_refusal_ends_the_command(on_slurm: tuple[Program, list[str]]) -> None:
    program, command = on_slurm
    result = program.call(*command, "--cluster-option", "queue=closed", "--out", "out")
    assert result.returncode == 1
    assert "no such queue" in result.stderr.splitlines()[-1]
