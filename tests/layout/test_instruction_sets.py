"""Only the kernels of a higher level may use an instruction that the first x86-64 CPUs lacked."""

import platform
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.portable,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="this is no x86-64 machine"),
]

# tzcnt is left out: compilers write it for any CPU, since old ones take it for bsf.
LATER_MNEMONICS = r"""
    v\w+|k(?:mov|and|or|xor|xnor|not|shift|test|unpck|add)\w*                          # AVX, FMA, AVX-512
    |andn|bextr|bls(?:i|r|msk)|bzhi|mulx|pdep|pext|rorx|s(?:ar|hl|hr)x|lzcnt|popcnt|movbe|cmpxchg16b|[ls]ahf
    |addsubp[sd]|h(?:add|sub)p[sd]|lddqu|mov(?:d|sh|sl)dup|fisttp\w*                   # SSE3
    |pabs[bwd]|palignr|ph(?:add|sub|minpos)\w+|pmaddubsw|pmulhrsw|pshufb|psign[bwd]    # SSSE3
    |p?blend\w+|dpp[sd]|(?:extract|insert)ps|movntdqa|mpsadbw|packusdw|pcmp(?:eqq|gtq|[ei]str[im])
    |p(?:extr|insr)[bdq]|pm(?:ax|in)(?:sb|sd|ud|uw)|pmov[sz]x\w+|pmul(?:dq|ld)|ptest|round[ps][sd]|crc32\w*
    |aes\w+|pclmul\w+|sha(?:1|256)\w+|ad[co]x|rdrand|rdseed
"""
LATER = re.compile(rf":\t(?:lock\ )?({LATER_MNEMONICS})\s", re.VERBOSE)


def later_instructions(file: Path) -> set[str]:
    return set(
        LATER.findall(subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", file], text=True))
    )


def test_the_program_its_libraries_and_the_baseline_kernels_are_plain_x86_64(build: Path) -> None:
    higher = ("x86-64-v3", "x86-64-v4", "cuda")
    files = [file for file in (build / "lib").rglob("*.so") if file.parent.name not in higher]
    assert any(file.parent.name == "baseline" for file in files)
    found = {file.name: later_instructions(file) for file in [build / "bin" / "bunchtrain", *files]}
    assert {name: mnemonics for name, mnemonics in found.items() if mnemonics} == {}


@pytest.mark.parametrize(
    ("level", "expected"),
    [("x86-64", set()), ("x86-64-v2", {"popcnt", "roundsd"}), ("x86-64-v3", {"popcnt", "vroundsd"})],
)
def test_later_instructions_are_caught(tmp_path: Path, level: str, expected: set[str]) -> None:
    source = "int a(int x) { return __builtin_popcount(x); } double b(double x) { return __builtin_rint(x); }"
    command = ["c++", "-xc++", "-", "-O2", f"-march={level}", "-c", "-o", str(tmp_path / "sample.o")]
    subprocess.run(command, input=source, text=True, check=True)
    assert later_instructions(tmp_path / "sample.o") == expected
