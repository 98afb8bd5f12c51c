"""Runs clang-tidy on the host code of a build, and remembers which files were clean.

A file is checked again only if it, a header that it includes, its flags, .clang-tidy or clang-tidy changes.
Files are checked in groups, joined into one text; one that is blamed there is checked again alone.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from joined_sources import Unit, grouped, joined_flags, joined_lines

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bunchtrain" / "clang-tidy"


def host_commands(build: Path) -> dict[Path, list[str]]:
    """The compiler and its flags for each .cpp file. Kernels are checked for one instruction set."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.suffix == ".cpp":
            words = shlex.split(entry["command"])
            commands[source] = [word for word in words[: words.index("-o")] if word != "-Werror"]
    return commands


class Checker:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.program = shutil.which("clang-tidy-22") or "clang-tidy"
        version = subprocess.check_output([self.program, "--version"], text=True)
        self.settings = version + (ROOT / ".clang-tidy").read_text()
        self.markers: dict[Path, Path] = {}

    def unless_remembered(self, source: Path, command: list[str]) -> Unit | None:
        rule = subprocess.run([*command, "-M", source], capture_output=True, text=True, check=False).stdout
        files = [Path(file) for file in shlex.split(rule.replace("\\\n", " "))[1:]]
        # The digest is the same in any checkout and build folder.
        flags = " ".join(command[1:]).replace(str(self.build), "").replace(str(ROOT), "")
        digest = hashlib.sha256((self.settings + flags).encode() + source.read_bytes())
        for file in files:
            digest.update(file.read_bytes())
        self.markers[source] = CACHE / digest.hexdigest()
        if self.markers[source].exists():
            return None
        headers = [
            file.resolve()
            for file in files[1:]
            if file.is_relative_to(ROOT) or file.is_relative_to(self.build)
        ]
        return Unit(source, tuple(command[1:]), tuple(headers))

    def findings(self, source: Path, flags: Sequence[str], title: str) -> str | None:
        start = time.monotonic()
        command = [self.program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
        result = subprocess.run(
            [*command, "--", *flags, "-w", "-ferror-limit=0"], capture_output=True, text=True, check=False
        )
        print(f"{time.monotonic() - start:5.1f} s  {title}\n", end="", flush=True)
        return result.stdout + result.stderr if result.returncode else None

    def is_clean(self, unit: Unit) -> bool:
        findings = self.findings(unit.source, unit.flags, str(unit.source.relative_to(ROOT)))
        if findings is None:
            self.markers[unit.source].touch()
        else:
            print(findings, end="", flush=True)
        return findings is None

    def suspects(self, group: list[Unit]) -> list[Unit]:
        """The files that may be to blame for what is found in the joined text."""
        lines = joined_lines(group)
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as file:
            file.write("".join(f"{line}\n" for line, _ in lines))
            file.flush()
            title = f"{group[0].source.relative_to(ROOT)} and {len(group) - 1} more"
            findings = self.findings(Path(file.name), joined_flags(group), title)
        if findings is None:
            return []
        blamed = set()
        for path, number in re.findall(r"^(.+?):(\d+):\d+: error:", findings, re.M):
            if path == file.name:
                blamed.add(lines[int(number) - 1][1])
            else:
                blamed.update([unit for unit in group if Path(path).resolve() in unit.own_headers][-1:])
        return [unit for unit in group if unit in blamed] or group

    def count_faulty(self, group: list[Unit]) -> int:
        """A file passes in a clean group or alone, and fails only alone."""
        faulty = 0
        while len(group) > 1 and (suspects := self.suspects(group)):
            faulty += sum(not self.is_clean(unit) for unit in suspects)
            group = [unit for unit in group if unit not in suspects]
        if len(group) == 1:
            return faulty + (not self.is_clean(group[0]))
        for unit in group:
            self.markers[unit.source].touch()
        return faulty


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "paths", type=Path, nargs="*", default=[ROOT], help="check only these files or folders"
    )
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    commands = {
        source: command
        for source, command in host_commands(build).items()
        if any(source.is_relative_to(path.resolve()) for path in arguments.paths)
    }
    if not commands:
        parser.error("the build compiles none of these files")
    CACHE.mkdir(parents=True, exist_ok=True)
    checker = Checker(build)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        units = [unit for unit in pool.map(checker.unless_remembered, commands, commands.values()) if unit]
        groups = sorted(grouped(units), key=len, reverse=True)
        faulty = sum(pool.map(checker.count_faulty, groups))
    print(f"clang-tidy: {len(commands)} files, {faulty} with findings")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
