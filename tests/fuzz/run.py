"""Runs each fuzzer of a build for some CPU seconds, and fails if any finds a fault. `make fuzz` calls it."""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MEMORY_MIB = 2048
LARGEST_INPUT = 8192
HARNESSES = {file.stem: file for file in sorted((HERE / "harnesses").glob("*.*"))}


def dictionary_of(harness: Path) -> str:
    """The short strings in the sources of the harness, and of the packages or modules that it tries."""
    packages = set(re.findall(r'#include "(Bridge/\w+)', harness.read_text()))
    sources = [harness, *(file for package in packages for file in (ROOT / package).rglob("*.cpp"))]
    if harness.suffix == ".py":
        sources = [ROOT / "python" / "bunchtrain" / harness.name]
    words = set()
    for source in sources:
        words.update(re.findall(r'(?<!#include )"([!#-\[\]-~]{2,40})"', source.read_text()))
    return "".join(f'"{word}"\n' for word in sorted(words))


def fuzz(build: Path, name: str, seconds: int) -> bool:
    """Prints one line, and the fuzzer's report if it has found a fault."""
    harness = HARNESSES[name]
    folder = build / "fuzz" / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "dictionary").write_text(dictionary_of(harness))
    program = [sys.executable, harness] if harness.suffix == ".py" else [build / "bin" / f"fuzz_{name}"]
    command = [
        *map(str, program),
        f"-dict={folder / 'dictionary'}",
        f"-artifact_prefix={folder}/",
        f"-max_len={LARGEST_INPUT}",
        f"-rss_limit_mb={MEMORY_MIB}",
        "-report_slow_units=1000",  # by the wall clock
        "-print_final_stats=1",
        str(folder / "corpus"),
        str(HERE / "inputs" / name),
    ]
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=in_memory) as scratch, (folder / "log").open("w") as log:
        environment = {**os.environ, "TMPDIR": scratch}
        if symbolizer := shutil.which("llvm-symbolizer"):  # by itself, Clang takes only its own version's
            environment.setdefault("ASAN_SYMBOLIZER_PATH", symbolizer)
        process = subprocess.Popen(
            command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)

    text = (folder / "log").read_text(errors="replace")
    runs = re.findall(r"number_of_executed_units: (\d+)", text) or ["no"]
    edges = re.findall(r" cov: (\d+)", text) or ["no"]
    passed = process.returncode == 0
    print(
        f"{name:9} {usage.ru_utime + usage.ru_stime:6.0f} CPU s {runs[-1]:>9} runs {edges[-1]:>6} edges  ",
        "no fault" if passed else f"FAULT, see {folder / 'log'}",
        flush=True,
    )
    if not passed:
        report = [line for line in text.splitlines() if not re.match(r"#\d+\t|\tNEW_FUNC|Base64", line)]
        print("\n".join(report[-100:]), file=sys.stderr, flush=True)
    return passed


def main() -> int:
    known = list(HARNESSES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz")
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time, for each fuzzer")
    parser.add_argument("--jobs", type=int, default=1, help="fuzzers at once")
    parser.add_argument("names", nargs="*", help=f"by default all: {' '.join(known)}")
    options = parser.parse_args()
    if options.seconds < 1 or set(options.names) - set(known):
        parser.error(f"give 1 second or more, and any of: {' '.join(known)}")
    build = options.build.resolve()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda name: fuzz(build, name, options.seconds), options.names or known))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
