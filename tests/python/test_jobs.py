"""Building and running jobs: configuration, errors, threads and Ctrl-C."""

import json
import pickle
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bunchtrain
from bunchtrain import Analyser, Batch, Job
from tests.python.jobs import ENDLESS, TIMEOUT, gun, run_script, tracking


def test_a_job_gives_the_programs_result_however_it_is_written(tmp_path: Path) -> None:
    options = ["--overlay", "material.json", "--set", "modules.gun.multiplicity=30", "--set", "digest=true"]
    command = ["run", "toy_tracking.json", *options, "--events", "3", "--out", str(tmp_path)]
    subprocess.run([bunchtrain.program(), *command], check=True, capture_output=True)
    expected = json.loads((tmp_path / "summary.json").read_text())["digest"]

    keys: dict[str, Any] = {"events": np.int64(3), "digest": True}
    fewer = {"modules": {"gun": {"multiplicity": 30}}}
    jobs = [
        Job("toy_tracking.json", "material.json", {"modules.gun.multiplicity": 30}, **keys),
        Job({**fewer, **keys, "include": ["toy_tracking.json"]}, ["material.json"]),
        Job(bunchtrain.data_folder() / "configs" / "toy_tracking.json", ["material.json", fewer, keys]),
        Job(tmp_path / "config.json"),
    ]
    jobs += [Job(jobs[0].config), pickle.loads(pickle.dumps(jobs[0]))]
    assert [job.run()["digest"] for job in jobs] == len(jobs) * [expected]


def test_a_job_never_changes() -> None:
    job = tracking()
    first = job.run()["digest"]
    assert job.run(seed=7)["digest"] == job.replace(seed=7).run()["digest"] != first
    job.config["seed"] = 7
    assert job.run()["digest"] == first
    assert "reads seeds <- seeds.seeds" in job.graph()


def test_a_job_keeps_its_files_in_another_working_folder(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    gun().replace("hdf5.json").run(tmp_path)
    monkeypatch.chdir(tmp_path)
    job = Job({"modules": {"file": {"type": "Hdf5Source", "file": "events.h5"}}})
    monkeypatch.chdir(tmp_path.parent)
    assert job.collect(events=7)["particles"] == gun().collect(events=7)["particles"]


def test_shards_merge_and_a_job_resumes(tmp_path: Path) -> None:
    job = tracking()
    whole = job.run()["digest"]
    for shard in range(2):
        job.run(tmp_path / str(shard), shard=f"{shard}/2")
    assert bunchtrain.merge([tmp_path / "0", tmp_path / "1"], tmp_path / "all")["digest"] == whole
    job.run(tmp_path / "resumed", events=4)
    seen: list[tuple[int, int | None]] = []
    assert (
        job.run(tmp_path / "resumed", resume=True, progress=lambda *now: seen.append(now))["digest"] == whole
    )
    assert seen[-1] == (11, 11)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"modules.gun.multiplicty": 3}, "multiplicty.*did you mean 'multiplicity'"),
        ({"modules.gun.type": "ParticleGum"}, "ParticleGun"),
        ({"modules.gun.pt_min": "3 mm"}, "pt_min"),
        ({"modules.gun.pt_min": float("nan")}, "pt_min"),
        ({"events": -1}, "events"),
        ({"modules.tracking.input": "nothing"}, "unknown input"),
        ({"plugins": ["absent.so"]}, "absent.so"),
        ({"include": "absent.json"}, "absent.json"),
    ],
)
def test_a_bad_configuration_is_an_input_error(settings: dict[str, Any], message: str) -> None:
    with pytest.raises(bunchtrain.InputError, match=message):
        tracking().replace(settings=settings).run()


def test_an_error_in_a_file_gives_its_line_even_if_it_is_not_text(tmp_path: Path) -> None:
    file = tmp_path / "job.json"
    file.write_bytes(b'{\n"events": 1,\n\xff\xfe\xfd}')
    with pytest.raises(ValueError, match=r"job\.json:3"):
        Job(file)


def test_a_warning_blames_the_caller() -> None:
    with pytest.warns(bunchtrain.JobWarning, match="events.h5 is not written") as caught:
        gun().replace("hdf5.json").run()
    assert caught[0].filename == __file__


def test_two_jobs_run_at_once_and_each_gives_its_result_alone() -> None:
    jobs = [tracking(batch_size=2), Job("lep.json", events=600, batch_size=100, digest=True)]
    alone = [job.run()["digest"] for job in jobs]
    meeting = threading.Barrier(2, timeout=TIMEOUT)  # each has six batches, and waits for the other in all

    def run(job: Job) -> str:
        return str(job.run(modules={"meet": Analyser(lambda _: {"turn": meeting.wait()})})["digest"])

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, jobs)) == alone


def test_other_threads_run_while_a_job_does_and_ctrl_c_leaves_whole_files(tmp_path: Path) -> None:
    script = """
        import os, signal, sys, threading, time
        from pathlib import Path
        from tests.python.jobs import ENDLESS, tracking

        def interrupt():
            while not Path(sys.argv[1], ".parts/manifest.json").exists():
                time.sleep(0.005)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            tracking(events=ENDLESS, batch_size=2, commit_interval=0).run(sys.argv[1])
        except KeyboardInterrupt:
            print(tracking().run()["events"], signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """
    assert run_script(script, tmp_path) == "11 True\n"
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert not summary["complete"]
    assert summary["digest"] == tracking(events=summary["events"]).run()["digest"]


def test_ctrl_c_ends_a_set_up_and_a_wait_for_a_batch_and_a_job_may_be_left_running_at_exit() -> None:
    script = """
        import os, signal, threading
        import bunchtrain
        from tests.python.jobs import ENDLESS, gun

        adaptation = {"precision": 1e-5, "max_trials": 2 * 10**9}
        hopeless = bunchtrain.Job("pp_partons.json", settings={"modules.hard.adaptation": adaptation})
        for wait in (hopeless.run, hopeless.collect, bunchtrain.Integrand(hopeless).optimize):
            try:
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
                wait()
            except KeyboardInterrupt:
                print("interrupted")
        running = gun(events=ENDLESS).batches()
        held = next(running)["gun"].px
    """
    assert run_script(script) == 3 * "interrupted\n"


def test_leaving_a_loop_writes_no_file_and_closing_it_does(tmp_path: Path) -> None:
    job = gun(events=ENDLESS)
    for _ in job.batches(out=tmp_path):
        break
    assert not (tmp_path / "summary.json").exists()
    with job.batches(out=tmp_path) as batches:
        assert isinstance(next(batches), Batch)
        with pytest.raises(bunchtrain.Error, match="no summary"):
            _ = batches.summary
    assert batches.summary == json.loads((tmp_path / "summary.json").read_text())
    assert batches.summary["events"] >= 6
    assert list(batches) == []


def test_dropped_jobs_leave_no_thread_and_no_open_file() -> None:
    def held_after(jobs: int) -> tuple[int, ...]:
        for _ in range(jobs):
            next(gun(events=ENDLESS, threads=1).batches())
        return tuple(len(list(Path("/proc/self", kind).iterdir())) for kind in ("task", "fd"))

    before = held_after(1)
    assert all(now <= then + 1 for now, then in zip(held_after(30), before, strict=True))
