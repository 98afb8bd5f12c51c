"""A full disk or SIGKILL at any moment loses nothing that was committed, and passes off no broken file."""

import json
import random
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.standalone.faults import Call, Fault, call_watched, is_draft, risks_of_a_power_cut
from tests.standalone.program import Argument, Output, Program, datasets_of

EVENTS, BATCH = 6, 3
JOBS: dict[str, dict[str, Any]] = {
    "tracks": {
        "setup": {"detector": {"name": "toy-barrel"}},
        "modules": {
            "gun": {"type": "ParticleGun", "multiplicity": 5},
            "hits": {"type": "TrackerSimulation"},
            "seeds": {"type": "TruthSeeds"},
            "tracking": {"type": "TrackFinder"},
            "validation": {"type": "TrackValidator"},
            "hdf5": {"type": "Hdf5Writer", "products": ["gun"]},
            "mkfit": {"type": "MkFitWriter"},
            "csv": {"type": "TrackCsvWriter"},
            "outside": {"type": "TrackCsvWriter", "file": "disk/outside.csv"},
            "detector": {"type": "DetectorWriter"},
        },
    },
    "partons": {
        "modules": {
            "hard": {"type": "Annihilation"},
            "hepmc3": {"type": "HepMC3Writer"},
            "hepmc3_gzip": {"type": "HepMC3Writer", "gzip": True},
            "lhe": {"type": "LheWriter"},
            "lhe_gzip": {"type": "LheWriter", "gzip": True},
            "lheh5": {"type": "Lheh5Writer"},
        }
    },
    "state": {
        "modules": {
            "hard": {
                "type": "HardProcess",
                "process": "p p > t t~",
                "adaptation": {"training_trials": 1000, "precision": 0.2},
                "save_state": "disk/states/state.json",
            }
        }
    },
}
STORIES = ["fresh", "over another job", "longer", "after a kill", "merge"]
CASES = [(job, story) for job in ("tracks", "partons") for story in STORIES] + [("state", "over another job")]


def meaning_of(file: Path) -> Any:
    """All but times, the names of parts, and where HDF5 has put its chunks."""
    if file.suffix in (".h5", ".lheh5"):
        return {name: (values.shape, values.tolist()) for name, values in datasets_of(file).items()}
    if file.name == "summary.json":
        summary = json.loads(file.read_text())
        return (
            summary["events"],
            summary["digest"],
            [entry["results"] for entry in summary["modules"].values()],
        )
    if file.name == "manifest.json":
        manifest = json.loads(file.read_text())
        for part in (part for parts in manifest["parts"].values() for part in parts):
            assert (file.parent / part["file"]).stat().st_size == part["bytes"]
        return manifest["next_event"], manifest["totals"]["digest_low"], manifest["job"]
    return file.read_bytes()


class Story:
    """What the folder `disk` holds at first, a command, and what that makes of it if undisturbed."""

    def __init__(self, program: Program, job: str, story: str) -> None:
        self.program, self.story = program, story
        self.disk = program.folder / "disk"
        self.disk.mkdir()
        common = {"events": EVENTS, "batch_size": BATCH, "commit_interval": 0, "threads": 1, "digest": True}
        run: list[Argument] = ["run", program.write("job.json", JOBS[job] | common), "--out", "disk/out"]
        self.command, self.remedy = run, [*run, "--resume"]
        self.committed = 0
        if story == "over another job":
            program.succeed(*run, "--seed", 2)
        elif story == "merge":
            for index in range(2):
                program.produce("run", "job.json", "--shard", f"{index}/2", out=f"shard{index}")
            self.command = self.remedy = ["merge", "shard0", "shard1", "--out", "disk/out"]
        else:
            straight = self._prepare_resuming(run)
        self.before = self.visible()
        self._start = shutil.copytree(self.disk, program.folder / "start", symlinks=True)
        result, self.calls = call_watched(program, self.disk, *self.command)
        assert result.returncode == 0, result.stderr
        self.after = self.visible()
        if story in ("fresh", "longer", "after a kill"):
            assert self.after == straight

    def _prepare_resuming(self, run: list[Argument]) -> dict[str, Any]:
        """Returns the files of a run from start to end."""
        calls = call_watched(self.program, self.disk, *run)[1]
        straight = self.visible()
        shutil.rmtree(self.disk)
        self.disk.mkdir()
        if self.story == "longer":
            self.program.succeed(*run, "--events", BATCH)
        elif self.story == "after a kill":
            second_commit = [index for index, call in enumerate(calls) if call.is_commit][1]
            call_watched(self.program, self.disk, *run, at=second_commit)
        if self.story != "fresh":
            self.command, self.committed = self.remedy, BATCH
        return straight

    def visible(self) -> dict[str, Any]:
        files = (file for file in self.disk.rglob("*") if file.is_file() and ".parts" not in file.parts)
        return {file.name: meaning_of(file) for file in files if not is_draft(file)}

    def moments(self, writes: int) -> list[int]:
        """Every call but the writes, and up to so many of those to each file."""
        draw = random.Random(1)
        chosen = [index for index, call in enumerate(self.calls) if call.name != "write"]
        for path in dict.fromkeys(call.path for call in self.calls):
            own = [
                index for index, call in enumerate(self.calls) if (call.name, call.path) == ("write", path)
            ]
            chosen += draw.sample(own, min(writes, len(own)))
        return sorted(chosen)

    def suffer(self, fault: Fault, at: int) -> None:
        shutil.rmtree(self.disk)
        shutil.copytree(self._start, self.disk, symlinks=True)
        result, calls = call_watched(self.program, self.disk, *self.command, fault=fault, at=at)
        assert calls[at].name == self.calls[at].name
        if fault == "kill":
            assert result.returncode == -signal.SIGKILL
        elif result.returncode == 0:  # such as in tidying up
            assert self.visible() == self.after
        elif (safe := events_called_safe(result)) or any(call.name == "write" for call in calls):
            assert safe == self._committed_by(calls[: max(at - 1, 0)])  # a commit counts once it is synced
        self.check_files(untouched=not any(call.name in ("rename", "remove") for call in self._public(calls)))
        self.recover(self._committed_by(calls[:at]))

    def _committed_by(self, calls: list[Call]) -> int:
        return min(EVENTS, self.committed + BATCH * sum(call.is_commit for call in calls))

    def _public(self, calls: list[Call]) -> Iterator[Call]:
        for call in calls:
            named = call.target if call.name == "rename" else call.path
            if ".parts" not in named.parts and not is_draft(named):
                yield call

    def check_files(self, untouched: bool) -> None:
        now = self.visible()
        assert now == self.before or not untouched
        for name, meaning in now.items():
            assert meaning in (self.before.get(name), self.after[name]), name
        assert self.before.keys() - now.keys() <= {"summary.json", "manifest.json"}
        for voucher in now.keys() & {"summary.json", "manifest.json"}:
            whole = self.after if now[voucher] == self.after[voucher] else self.before
            assert all(now.get(name) == whole[name] for name in whole.keys() - {"summary.json", "state.json"})

    def recover(self, committed: int) -> None:
        nothing_to_resume = self.story == "over another job" and committed == 0
        result, calls = call_watched(
            self.program, self.disk, *self.command if nothing_to_resume else self.remedy
        )
        assert result.returncode == 0, result.stderr
        assert self.visible() == self.after
        assert sum(call.is_commit for call in calls) <= (EVENTS - committed) // BATCH + 1, "events ran twice"
        manifest = (self.disk / "out" / "manifest.json").read_text()
        drafts = [file for file in self.disk.rglob("*") if is_draft(file) and file.parent.name != "states"]
        assert [file for file in drafts if file.name not in manifest] == []


def events_called_safe(result: subprocess.CompletedProcess[str]) -> int:
    assert result.returncode == 1, result.stderr
    (line,) = result.stderr.splitlines()
    assert "No space left on device" in line
    assert "disk" in line, "it names no file"
    safe = re.search(r"(\d+) events are safe", line)
    return int(safe[1]) if safe else 0


def suffer_each(story: Story, fault: Fault, moments: list[int]) -> None:
    for at in moments:
        try:
            story.suffer(fault, at)
        except Exception as error:
            error.add_note(f"{fault} at call {at}: {story.calls[at]}")
            raise


@pytest.mark.parametrize(("job", "name"), CASES)
def test_the_order_of_syncs_and_a_few_faults(program: Program, job: str, name: str) -> None:
    story = Story(program, job, name)
    assert risks_of_a_power_cut(story.calls) == []
    draw = random.Random(job + name)
    for fault in ("kill", "full"):
        suffer_each(story, fault, draw.sample(story.moments(writes=1), 2))


def test_any_sync_of_a_file_is_missed(program: Program) -> None:
    calls = Story(program, "partons", "fresh").calls
    written = {call.path for call in calls if call.name == "write"}
    assert len(written) > 15
    for path in [*written, *{call.path for call in calls if call.name == "sync"}]:
        assert risks_of_a_power_cut([call for call in calls if (call.name, call.path) != ("sync", path)]), (
            path
        )


def test_parts_with_few_events_take_little_room(program: Program) -> None:
    writers = {"hdf5": {"type": "Hdf5Writer", "file": "events.h5"}, "outside": None}
    job = JOBS["tracks"] | {"events": 1, "modules": JOBS["tracks"]["modules"] | writers}
    (part,) = (program.produce("run", program.write("job.json", job)).folder / ".parts").glob("*hdf5")
    assert part.stat().st_size < 6000 * len(datasets_of(part))


@pytest.mark.sweep
@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize(("job", "name"), CASES)
def test_every_moment(program: Program, job: str, name: str, fault: Fault) -> None:
    story = Story(program, job, name)
    suffer_each(story, fault, story.moments(writes=2))


@pytest.mark.sweep
@pytest.mark.parametrize("job", ["tracks", "partons"])
def test_a_real_disk_of_every_size(program: Program, job: str) -> None:
    """The disk is mounted for the one command, which leaves a copy of it."""
    story = Story(program, job, "fresh")
    private = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
    if subprocess.run([*private, f"mount -t tmpfs none '{story.disk}'"], check=False).returncode != 0:
        pytest.skip("this system lets no user mount a file system")
    stops = set()
    for kib in range(4, 4096, 4):
        script = (
            f'mount -t tmpfs -o size={kib}k none disk; "$0" "$@"; status=$?; cp -a disk copy; exit $status'
        )
        result = program.call(*story.command, through=[*private, script])
        shutil.rmtree(story.disk)
        (program.folder / "copy").rename(story.disk)
        if result.returncode == 0:
            break
        stops.add(safe := events_called_safe(result))
        assert Output(story.disk / "out").committed_events() == safe
        assert story.visible() == {}
        story.recover(safe)
    assert story.visible() == story.after
    assert stops == {0, BATCH, EVENTS}
