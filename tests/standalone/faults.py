"""Runs the program with FileFaults.cpp preloaded, and judges the calls that it lists."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tests.standalone.program import Argument, Program

Fault = Literal["kill", "full"]


@dataclass(frozen=True)
class Call:
    name: str
    path: Path
    target: Path

    @property
    def is_commit(self) -> bool:
        return self.name == "rename" and self.target.parts[-2:] == (".parts", "manifest.json")


def call_watched(
    program: Program, root: Path, *arguments: Argument, fault: Fault = "kill", at: int = -1
) -> tuple[subprocess.CompletedProcess[str], list[Call]]:
    """The calls are those that change files under `root`. The one with the index `at` goes wrong."""
    log = program.folder / "calls.log"
    log.write_text("")
    settings = {
        "LD_PRELOAD": program.path.parent.parent / "tests" / "lib" / "file_faults.so",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "FAULT_ROOT": root,
        "FAULT_LOG": log,
        "FAULT": fault,
        "FAULT_AT": at,
    }
    result = program.call(*arguments, through=["env", *(f"{key}={value}" for key, value in settings.items())])
    lines = (line.split("\t") for line in log.read_text().splitlines())
    return result, [Call(name, Path(path), Path(target)) for name, path, target in lines]


def is_draft(path: Path) -> bool:
    return path.name.startswith(("part-", ".bunchtrain-"))


def risks_of_a_power_cut(calls: list[Call]) -> list[str]:
    """By POSIX, a file's bytes last once it is synced, and a change of its name once its folder is."""
    risks = []
    contents: set[Path] = set()
    names: set[Path] = set()
    for call in calls:
        public = {name for name in names if not is_draft(name)}
        if call.name == "write":
            contents.add(call.path)
        elif call.name in ("create", "link"):
            names.add(call.path)
        elif call.name == "sync":
            contents.discard(call.path)
            names = {name for name in names if name.parent != call.path}
        elif call.name == "rename":
            needed = contents | public | (names - {call.path} if call.is_commit else set())
            risks += [f"{call.target} appears before {path} lasts" for path in needed]
            names = names - {call.path} | {call.target}
        elif call.name == "remove" and call.path.name != ".parts":
            risks += [f"{call.path} goes before {path} lasts" for path in public]
            names = names - {call.path} if is_draft(call.path) else names | {call.path}
    left = (path for path in contents | names if path.exists())
    return risks + [f"the program ends before {path} lasts" for path in left]
