"""How the CUDA kernels would reach memory, traced on the host. It needs neither a GPU nor nvcc.

A copy of the program runs one batch of each job on `cuda`, with warps/TracingDriver.cpp for a GPU.
"""

import argparse
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from .cuda_resources import ROOT, kernel_packages
from .runner import execute

COMPILE = [
    "g++",
    "-std=c++20",
    "-O2",
    "-DNDEBUG",
    "-march=native",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fPIC",
    f"-I{ROOT}",
]
HOOKS = ["-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"]
COUNTS = ["requests", "accesses", "sectors", "distinct_sectors", "distinct_bytes"]
RUN_BY_CUB = {"SumPrefixes", "ListFlagged"}
EVENTS_OF_JOBS = {
    "lep.json": 8192,
    "pp_partons.json": 8192,
    "pp_z.json": 4096,
    "toy_tracking.json": 4,
    "cms_tracking.json": 1,
    "calorimeter.json": 16,
}


def tracing_copy(build: Path, work: Path) -> Path:
    """Compiles the kernels with hooks, unless `work` has them already, and returns the program."""
    for part in ("bin", "lib", "share"):
        shutil.copytree(build / part, work / part, ignore=shutil.ignore_patterns("cuda"), dirs_exist_ok=True)
    kernels = work / "lib/bunchtrain/kernels/cuda"
    kernels.mkdir(exist_ok=True)
    driver = kernels / "driver.so"
    execute([*COMPILE, "-shared", *Path(__file__).with_name("warps").glob("*.cpp"), "-o", driver])
    for package in kernel_packages():
        name = re.findall(r"bt_add_kernels\(\w+ (\w+)\)", (package / "CMakeLists.txt").read_text())[0]
        if not (module := kernels / f"{name}.so").exists():
            execute(
                [
                    *COMPILE,
                    *HOOKS,
                    "-fvisibility=hidden",
                    "-c",
                    package / "Kernels.cpp",
                    "-o",
                    work / "kernels.o",
                ]
            )
            execute(["g++", "-shared", work / "kernels.o", driver, "-Wl,--no-undefined", "-o", module])
    return work / "bin/bunchtrain"


def parse_trace(text: str) -> dict[str, Counter[str]]:
    """The counts of each kernel, scaled from the traced warps to all, and the copies under ""."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words in map(str.split, text.splitlines()):
        if words[:1] == ["kernel"]:
            launches, warps, traced, *traffic = map(int, words[2:])
            scaled = {name: count * warps // traced for name, count in zip(COUNTS, traffic, strict=True)}
            counts[words[1]].update({} if words[1] in RUN_BY_CUB else scaled, launches=launches)
        elif words[:1] == ["copies"]:
            counts[""].update(dict(zip(("uploads", "downloads", "bytes"), map(int, words[1:]), strict=True)))
    return counts


def trace_batch(program: Path, job: str, events: int) -> dict[str, Counter[str]]:
    """A run without events tells what the set-up adds."""

    def run(count: int) -> dict[str, Counter[str]]:
        options = ["--backend", "cuda", "--threads", "1", "--batch-size", str(events), "--events", str(count)]
        with tempfile.TemporaryDirectory() as out:
            return parse_trace(execute([program, "run", job, *options, "--out", out]).output)

    set_up = run(0)
    return {name: counts - set_up[name] for name, counts in run(events).items()}


def row(name: str, counts: Counter[str], total: Counter[str]) -> str:
    return (
        f"  {name:<32}{counts['launches']:>9}{counts['sectors'] / total['sectors']:>9.0%}"
        f"{counts['accesses'] / counts['requests']:>9.1f}{counts['sectors'] / counts['requests']:>9.1f}"
        f"{counts['distinct_bytes'] / (32 * counts['distinct_sectors']):>9.0%}"
    )


def print_job(program: Path, job: str, events: int) -> None:
    kernels = trace_batch(program, job, events)
    copies = kernels.pop("")
    total = sum(kernels.values(), Counter[str]())
    print(
        f"{job}, a batch of {events}: {copies['uploads']} copies to the device "
        f"and {copies['downloads']} from it, {copies['bytes'] / 1e6:.2f} MB"
    )
    print(f"  {'':<32}{'launches':>9}{'share':>9}{'threads':>9}{'sectors':>9}{'used':>9}")
    print(row("all", total, total))
    for name, counts in sorted(kernels.items(), key=lambda entry: -entry[1]["sectors"]):
        if counts["launches"] and counts["sectors"] > 0.02 * total["sectors"]:
            print(row(name, counts, total), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"some of {', '.join(EVENTS_OF_JOBS)}; by default all")
    parser.add_argument("--build", type=Path, default="build", help="a release build of this source tree")
    parser.add_argument("--work", type=Path, help="keeps the compiled kernels; remove those that change")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(EVENTS_OF_JOBS):
        parser.error(f"no such job: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        program = tracing_copy(arguments.build, (arguments.work or Path(scratch)).absolute())
        for job in arguments.jobs or EVENTS_OF_JOBS:
            print_job(program, job, EVENTS_OF_JOBS[job])


if __name__ == "__main__":
    main()
