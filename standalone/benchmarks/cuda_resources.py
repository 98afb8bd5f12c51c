"""What nvcc makes of each kernel: registers, local memory and spills. It needs no GPU."""

import argparse
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# As in cmake/Kernels.cmake.
FLAGS = ["-std=c++20", "-O3", "-DNDEBUG", "-fmad=false", "--expt-relaxed-constexpr"]
REPORT = re.compile(
    r"Function properties for (\S*gpuKernel\S*)\n"
    r"\s*(\d+) bytes stack frame, (\d+) bytes spill stores.*\n"
    r".*Used (\d+) registers"
)


@dataclass(frozen=True)
class Resources:
    """For one thread. Local memory holds the spills, and arrays that are indexed at run time."""

    kernel: str
    registers: int
    local_bytes: int
    spilled_bytes: int


def kernel_packages() -> list[Path]:
    return sorted(
        path.parent for layer in ("Core", "Experiment") for path in ROOT.glob(f"{layer}/*/Kernels.cpp")
    )


def kernel_name(symbol: str) -> str:
    plain = subprocess.run(["c++filt", symbol], capture_output=True, text=True, check=True).stdout
    return re.sub(r"\w+::", "", plain[plain.index("<") + 1 : plain.rindex(">(")]).strip()


def parse_report(text: str) -> list[Resources]:
    return [
        Resources(kernel_name(symbol), int(registers), int(local), int(spilled))
        for symbol, local, spilled, registers in REPORT.findall(text)
    ]


def compile_package(package: Path, architecture: str) -> list[Resources]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["nvcc", *FLAGS, f"-I{ROOT}", f"-arch=sm_{architecture}", "-cubin", "-Xptxas=-v"]
        command += ["-x", "cu", str(package / "Kernels.cpp"), "-o", f"{folder}/kernels.cubin"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    kernels = parse_report(done.stderr)
    if done.returncode != 0 or not kernels:
        raise SystemExit(f"nvcc reports no kernels of {package}:\n{done.stderr}")
    return kernels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", type=Path, help="such as Core/Decay; by default all")
    parser.add_argument("--architecture", default="75")
    arguments = parser.parse_args()
    print(f"{'':<56}{'registers':>10}{'local bytes':>13}{'spilled':>9}")
    for package in arguments.packages or kernel_packages():
        for row in sorted(compile_package(package, arguments.architecture), key=lambda row: row.kernel):
            name = f"{package.name} {row.kernel}"
            print(f"{name:<56}{row.registers:>10}{row.local_bytes:>13}{row.spilled_bytes:>9}", flush=True)


if __name__ == "__main__":
    main()
