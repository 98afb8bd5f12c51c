"""Runs clang-tidy on the host code of a build, and remembers which files were clean.

A file is checked again only if it, a header that it includes, its flags, .clang-tidy or clang-tidy changes.
"""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bunchtrain" / "clang-tidy"


@dataclass(frozen=True)
class Unit:
    source: Path
    compiler: str
    flags: list[str]


def host_units(build: Path) -> list[Unit]:
    """One for each .cpp file. Kernels are checked for one instruction set."""
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.suffix == ".cpp":
            words = shlex.split(entry["command"])
            flags = [word for word in words[1 : words.index("-o")] if word != "-Werror"]
            units[source] = Unit(source, words[0], flags)
    return list(units.values())


class Checker:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.program = shutil.which("clang-tidy-22") or "clang-tidy"
        version = subprocess.check_output([self.program, "--version"], text=True)
        self.settings = version + (ROOT / ".clang-tidy").read_text()

    def fingerprint(self, unit: Unit) -> str:
        """The same in any checkout and build folder."""
        command = [unit.compiler, *unit.flags, "-M", str(unit.source)]
        rule = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        flags = " ".join(unit.flags).replace(str(self.build), "").replace(str(ROOT), "")
        digest = hashlib.sha256((self.settings + flags).encode() + unit.source.read_bytes())
        for file in shlex.split(rule.replace("\\\n", " "))[1:]:
            digest.update(Path(file).read_bytes())
        return digest.hexdigest()

    def is_clean(self, unit: Unit) -> bool:
        marker = CACHE / self.fingerprint(unit)
        if marker.exists():
            return True
        start = time.monotonic()
        command = [self.program, "--quiet", str(unit.source), "--", *unit.flags, "-w"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        findings = "" if result.returncode == 0 else result.stdout + result.stderr
        print(
            f"{time.monotonic() - start:5.1f} s  {unit.source.relative_to(ROOT)}\n{findings}",
            end="",
            flush=True,
        )
        if result.returncode == 0:
            marker.touch()
        return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build folder")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "paths", type=Path, nargs="*", default=[ROOT], help="check only these files or folders"
    )
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    units = [
        unit
        for unit in host_units(build)
        if any(unit.source.is_relative_to(path.resolve()) for path in arguments.paths)
    ]
    if not units:
        parser.error("the build compiles none of these files")
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        faulty = list(pool.map(Checker(build).is_clean, units)).count(False)
    print(f"clang-tidy: {len(units)} files, {faulty} with findings")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
