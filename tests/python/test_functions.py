"""Python functions as filters and analysers."""

import math
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bunchtrain
from bunchtrain import Analyser, Batch, Filter, InputError
from tests.python.jobs import gun, tracking


def goes_forward(batch: Batch) -> Any:
    particles = batch["particles"]
    return particles.pz[particles.offsets[:-1]] > 0


def momenta(batch: Batch) -> dict[str, Any]:
    return {"px": batch["particles"].px, "events": batch.events}


@pytest.mark.parametrize("threads", [1, 2])
def test_modules_after_a_filter_see_only_its_events(threads: int) -> None:
    plain = tracking().collect()
    kept = goes_forward(plain)
    assert 0 < kept.sum() < 11
    modules = {"forward": Filter(goes_forward, "gun.particles"), "hits": {"input": ["gun", "forward"]}}
    batches = tracking(modules=modules, threads=threads, batch_size=3).batches()
    events = Batch.join(batches)
    assert events.event_numbers.tolist() == np.flatnonzero(kept).tolist()
    assert events["tracks"].to_awkward().tolist() == plain["tracks"].to_awkward()[kept].tolist()
    assert batches.summary["modules"]["tracking"]["events"] == kept.sum()


def test_filters_combine_and_may_keep_nothing() -> None:
    def every(step: int, offset: int = 0) -> Filter:
        return Filter(lambda batch: batch.event_numbers % step == offset)

    assert gun(modules={"a": every(2), "b": every(3)}).collect().event_numbers.tolist() == [0, 6, 12, 18]
    nothing = gun(modules={"a": every(2), "b": every(2, 1)}).collect()
    assert (nothing.events, nothing["particles"].px.size, len(nothing.to_awkward())) == (0, 0, 0)


def test_several_threads_can_draw_from_one_loop() -> None:
    batches = gun(events=600, modules={"even": Filter(lambda batch: batch.event_numbers % 2 == 0)}).batches()
    with ThreadPoolExecutor(3) as pool:
        shares = pool.map(lambda _: [number for batch in batches for number in batch.event_numbers], range(3))
    assert sorted(number for share in shares for number in share) == list(range(0, 600, 2))


def test_an_analyser_sees_each_batch_once_in_order_on_the_callers_thread() -> None:
    seen: list[tuple[int, int]] = []
    watch = Analyser(lambda batch: seen.append((int(batch.event_numbers[0]), threading.get_ident())))
    gun(events=200, batch_size=2, threads=2).run(modules={"watch": watch})
    assert seen == [(first, threading.get_ident()) for first in range(0, 200, 2)]


def test_an_analysers_sums_are_exact_and_the_program_merges_them(tmp_path: Path) -> None:
    job = gun(modules={"sums": Analyser(momenta)})
    expected = {"px": math.fsum(job.collect()["particles"].px), "events": 20}
    assert job.run(batch_size=7)["modules"]["sums"]["results"] == expected
    folders = [tmp_path / "0", tmp_path / "1"]
    for shard, folder in enumerate(folders):
        job.run(folder, shard=f"{shard}/2")
    assert bunchtrain.merge(folders, tmp_path / "all")["modules"]["sums"]["results"] == expected

    def program(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([bunchtrain.program(), *arguments], capture_output=True, text=True, check=False)

    assert program("merge", *folders, "--out", tmp_path / "again").returncode == 0
    assert "only in a job that Python starts" in program("run", folders[0] / "config.json").stderr
    with pytest.raises(InputError, match="give the module again"):
        bunchtrain.Job(folders[0] / "config.json").run()


class OwnError(Exception):
    pass


def fail_in_event_8(batch: Batch) -> Any:
    if 8 in batch.event_numbers:
        raise OwnError("no eights")
    return np.ones(batch.events, bool)


@pytest.mark.parametrize("kind", [Filter, Analyser])
def test_an_exception_in_a_function_comes_out_as_itself_and_spares_the_files(
    kind: Any, tmp_path: Path
) -> None:
    gun().run(tmp_path)
    before = (tmp_path / "summary.json").read_text()
    with pytest.raises(OwnError, match="no eights") as caught:
        gun(threads=2, events=100).run(tmp_path, modules={"own": kind(fail_in_event_8)})
    assert caught.value.__notes__ == ["in the module 'own', in events 6 to 11"]
    assert caught.traceback[-1].name == "fail_in_event_8"
    assert (tmp_path / "summary.json").read_text() == before
    assert gun().run(tmp_path)["complete"]


def test_an_event_in_which_a_filter_fails_can_be_skipped() -> None:
    with pytest.warns(bunchtrain.JobWarning, match="OwnError: no eights"):
        events = gun(max_failed_events=1, modules={"own": Filter(fail_in_event_8)}).collect()
    assert events.event_numbers.tolist() == [number for number in range(20) if number != 8]


@pytest.mark.parametrize(
    ("module", "error", "message"),
    [
        (Filter(lambda batch: True), InputError, "one flag for each of . events"),
        (Filter(lambda batch: batch["particles"].px > 0), InputError, "one flag for each"),
        (Filter(lambda batch: batch.event_numbers), TypeError, "bools, not uint64"),
        (Filter(lambda batch: next(iter(()))), bunchtrain.Error, "StopIteration"),
        (Analyser(lambda batch: {"sum": math.nan}), InputError, "'sum' is not finite"),
        (Analyser(lambda batch: {"sum": "text"}), TypeError, "'sum'"),
    ],
)
def test_a_wrong_answer_is_refused(module: Filter | Analyser, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        gun(modules={"own": module}).collect()


def test_a_function_may_run_a_job_itself() -> None:
    nested = Analyser(lambda batch: {"inner": gun(events=batch.events).run()["events"]})
    assert gun(threads=2).run(modules={"own": nested})["modules"]["own"]["results"] == {"inner": 20}
