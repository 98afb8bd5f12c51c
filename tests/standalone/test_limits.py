"""Input is read within the limits of docs/limits.md, and refused beyond them, in bounded time and memory."""

from collections.abc import Callable
from pathlib import Path

import pytest

from tests.standalone import limit_inputs as make
from tests.standalone.limit_inputs import MIB, Command, each, lhe_event, loop, placed, volume
from tests.standalone.program import Program

Maker = Callable[[], Command]
ENDLESS = 10_000 * MIB
BLANK_LINE = " " * 999 + "\n"
LINES = (BLANK_LINE, ENDLESS // len(BLANK_LINE))


def keys(count: int, stem: str = "k") -> str:
    return "{" + each(count, f'"{stem}$": {{}}', ",") + "}"


def zeros(count: int) -> str:
    return "[" + "0," * count + "]"


# For each limit: an input far beyond it, and words of the message.
BEYOND: dict[str, tuple[Maker, str]] = {
    "JSON size": (lambda: ["config", "/dev/zero"], "limit of 64 MiB"),
    "JSON values": (lambda: make.job(f'"x": {zeros(4_100_000)}'), "4000000 keys and values"),
    "JSON keys": (lambda: make.job(f'"x": {keys(10_001)}'), "10000 keys"),
    "JSON keys by patches": (lambda: make.patched(keys(6000), keys(6000, "j")), "10000 keys"),
    "JSON depth": (lambda: make.job('"x": ' + "[" * MIB), "limit of 64"),
    "file name": (lambda: make.job(f'"include": "{"./" * MIB}"'), "4096 bytes"),
    "includes": (lambda: make.patched("0", "0", 1000), "1000 includes"),
    "size of includes": (lambda: make.patched("0", f"0 /*{'x' * 33 * MIB}*/", 999), "limit of 64 MiB"),
    "modules": (lambda: make.run({f"m{n}": {"type": "Empty"} for n in range(1001)}), "1000 modules"),
    "label": (lambda: make.run({"m" * MIB: {"type": "EmptySource"}}), "100 letters"),
    "threads": (lambda: make.run({"a": {"type": "EmptySource"}}, threads=10**9), "at most 1024"),
    "shards": (
        lambda: [*make.run({"a": {"type": "EmptySource"}}), "--shard=0/2000000000"],
        "at most 1000000",
    ),
    "keys of --set": (lambda: [*make.job(""), "--set", "a." * 10_000 + "a=1"], "a.b=VALUE"),
    "points of a scan": (
        lambda: ["scan", make.job("")[1], "--vary", "seed=" + each(1001, "$", ",")],
        "1000 points",
    ),
    "legs": (lambda: ["me", "g g >" + " g" * 10_000, "--points", "-"], "limit is 12"),
    "layers": (lambda: make.detector(1025), "1024 layers"),
    "shared modules": (
        lambda: make.detector(
            1000, dead_regions=[{"phi_min": 0, "phi_max": 1, "q_min": 0, "q_max": 1}] * 1001
        ),
        "1000000 modules",
    ),
    "regions": (lambda: make.regions(10_000, 1), "from 1 to 64"),
    "layers of a plan": (lambda: make.regions(1, 10_000), "from 1 to 200"),
    "candidates": (lambda: make.iteration(m_params={"maxCandsPerSeed": 10**9}), "at most 32"),
    "depth of a model": (lambda: make.selection_model(10_000), "8 splits deep"),
    "decay products": (lambda: make.particles({"B0": {"force": "gamma " * MIB}}), "24 products"),
    "line": (lambda: make.source("HepMC3Source", "/dev/zero"), "line is longer than the limit of 64 MiB"),
    "row of points": (lambda: make.points(LINES), "limit of 16 MiB"),
    "CSV fields": (lambda: make.points(("0,", 4 * MIB)), "10000 fields"),
    "HepMC3 without events": (lambda: make.hepmc3(LINES), "limit of 16 MiB"),
    "HepMC3 particles": (
        lambda: make.hepmc3("E 1 0 20000000\n", (BLANK_LINE, 1000), ("#\n", MIB)),
        "does not hold",
    ),
    "HepMC3 vertices": (lambda: make.hepmc3("E 1 2000000000 0\nV -2000000000 []\n"), "no vertex"),
    "HepMC3 momentum": (lambda: make.hepmc3("E 1 0 1\nP 1 0 22 1e200 0 0 1e200 0 1\n"), "too large"),
    "HepMC3 names of weights": (lambda: make.hepmc3("W", (" a", 7 * MIB), "\n"), "10000 weights"),
    "HepMC3 weights": (lambda: make.hepmc3("W a\nE 1 0 0\nW", (" 1", 8 * MIB), "\n"), "10000 weights"),
    "LHE start": (lambda: make.source("LheSource", make.write("in.lhe", ("text\n", MIB))), "no LHE file"),
    "LHE header": (lambda: make.lhe(header=LINES), "header is longer than the limit of 64 MiB"),
    "LHE event": (lambda: make.lhe("<event><!--", LINES), "event is longer than the limit of 64 MiB"),
    "LHE without events": (lambda: make.lhe(LINES), "limit of 64 MiB"),
    "LHE group of weights": (
        lambda: make.lhe(header=f"<weightgroup name='{'x' * MIB}'>" + "<weight id='a'/>" * 9999),
        "8 MiB",
    ),
    "LHE attributes": (lambda: make.lhe(header=f"<weight {each(100_000, 'a$=1 ')}/>"), "200 attributes"),
    "LHE processes": (lambda: make.lhe(processes=2**31 - 1), "to 100000"),
    "LHE particles": (lambda: make.lhe(lhe_event(2**31 - 1)), "to 10000"),
    "LHE weights": (lambda: make.lhe(lhe_event(0, "<wgt>1</wgt>" * 10_001)), "10000 weights"),
    "LHEH5 particles": (lambda: make.lheh5(10**9), "to 10000"),
    "LHEH5 columns": (lambda: make.lheh5(10_000, particles=(10_000, 16_000)), "64 columns"),
    "LHEH5 weights": (lambda: make.lheh5(events=(1, 16_000)), "10000 further weights"),
    "LHEH5 processes": (lambda: make.lheh5(procInfo=(10**12, 6)), "100000 processes"),
    "LHEH5 texts": (lambda: make.lheh5(names=MIB), "100000 texts"),
    "HDF5 rows": (lambda: make.claim_rows(10**12), "more than the file can hold"),
    "HDF5 batch": (lambda: make.claim_rows(10**9, padding=4 * MIB), "limit of 2 GiB"),
    "HDF5 chunk": (lambda: make.claim_rows(1, chunk=400 * MIB), "limit of 256 MiB"),
    "HDF5 members": (lambda: make.linked(4096, 0), "limit is 4096"),
    "HDF5 names": (lambda: make.linked(100, 0, "x" * MIB), "limit of 16 MiB"),
    "mkFit layers": (lambda: make.mkfit_events(2**31 - 1), "1 to 128"),
    "mkFit geometry": (lambda: make.mkfit_geometry(1, ENDLESS), "limit of 256 MiB"),
    "mkFit geometry's layers": (lambda: make.mkfit_geometry(5_000_000, 255 * MIB), "limit of 1024"),
    "PDF keys": (lambda: make.pdf(keys=LINES), "limit of 4 MiB"),
    "PDF members": (lambda: make.pdf(keys="NumMembers: 2000000000\n"), "1 to 10000"),
    "PDF grid": (lambda: make.pdf(LINES), "limit of 64 MiB"),
    "PDF knots": (lambda: make.pdf((each(50_000, "$.5 ") + "\n") * 2), "1000000 points"),
    "PDF flavours": (lambda: make.pdf("0.1 1\n1 2\n", each(101, "10$ ")), "limit of 100"),
    "GDML depth": (lambda: make.gdml(define=("<a>", MIB)), "64 deep"),
    "GDML include depth": (lambda: make.includes(17), "16 deep"),
    "GDML entities": (lambda: make.laughs(12), "entities expand"),
    "GDML name": (lambda: make.gdml(solids=f'<orb name="{"x" * MIB}" r="1"/>'), "1000 bytes"),
    "GDML loop": (lambda: make.gdml(define=loop(2 * 10**9, "")), "2000000 elements"),
    "GDML matrix": (
        lambda: make.gdml(define=f'<matrix name="m" coldim="1" values="{"1 " * 2 * MIB}"/>'),
        "2000000 elements",
    ),
    "GDML rereading": (
        lambda: make.gdml(solids=loop(100_000, f'<orb name="o[i]" r="1{" " * MIB}"/>')),
        "steps to read",
    ),
    "GDML brackets": (lambda: make.gdml(solids=f'<orb name="o" r="{"(" * MIB}"/>'), "levels of brackets"),
    "GDML forward references": (
        lambda: make.gdml(define="".join(f'<constant name="c{n}" value="c{n + 1}"/>' for n in range(99))),
        "more than 64 uses",
    ),
    "GDML brackets in forward references": (
        lambda: make.gdml(
            define="".join(f'<constant name="c{n}" value="{"(" * 63}c{n + 1}{")" * 63}"/>' for n in range(99))
        ),
        "brackets; the limit is 256",
    ),
    "GDML mixtures": (
        lambda: make.gdml(
            materials=loop(
                99, '<material name="m[i]"><D value="1"/><fraction ref="m[i+1]" n="1"/></material>'
            ),
            volumes=volume("it", material="m_0"),
        ),
        "64 deep",
    ),
    "levels of volumes": (
        lambda: make.nested(24, lambda name, inner: volume(name, placed(inner))),
        "24 levels",
    ),
    "levels of assemblies": (lambda: make.nested(300, make.doubling), "256 deep"),
    "cells": (lambda: make.nested(20, lambda name, inner: volume(name, placed(inner) * 10)), "2^61"),
    "replicas": (lambda: make.replicas(2**31 - 1, "z"), "4000000 placements"),
    "parts of a solid": (lambda: make.unions(60, "u[i-1]"), "4096 parts"),
    "nesting of a solid": (lambda: make.unions(2000, "s"), "1024 deep"),
    "lengths": (lambda: make.solid('<orb name="it" r="1e30"/>'), "beyond 1e+09 mm"),
    "sides": (
        lambda: make.solid(
            '<polyhedra name="it" numsides="2000000000" deltaphi="7">'
            '<zplane rmax="1" z="0"/><zplane rmax="1" z="1"/></polyhedra>'
        ),
        "1 to 1024 sides",
    ),
    "corners": (lambda: make.solid(make.extruded(5000, 2)), "4096 corners"),
    "triangles": (lambda: make.solid(make.extruded(200, 11_000)), "4000000 triangles"),
}

# The same for limits that take seconds or gigabytes to reach.
FAR_BEYOND: dict[str, tuple[Maker, str]] = {
    "values of includes": (lambda: make.patched("0", zeros(MIB), 30), "4000000 keys and values"),
    "TrackML table": (lambda: make.trackml(LINES), "limit of 256 MiB"),
    "HepMC3 event": (lambda: make.hepmc3("E 1 0 0\n", ("#" + "x" * 998 + "\n", 10**7)), "limit of 256 MiB"),
    "HDF5 objects": (lambda: make.linked(1000, 1000), "20000 groups and datasets"),
    "GDML size": (lambda: make.gdml(define=LINES), "limit of 512 MiB"),
    "GDML comment": (lambda: make.gdml(start="<!--", define=LINES), "limit of 64 MiB"),
    "GDML elements": (lambda: make.gdml(define=("<a/>", 100 * MIB)), "too many elements"),
    "GDML includes": (lambda: make.includes(1, 10_001), "10000 includes"),
    "radial replicas": (lambda: make.replicas(3_000_000, "rho"), "500000 different volumes"),
    "placed assemblies": (lambda: make.nested(60, make.doubling, "n" * 900), "256 MiB"),
}

WGT = "<wgt id='w$'>1</wgt>"


def reordered_weights(events: int) -> Command:
    weights = each(10_000, WGT, "\n")
    return make.lhe(lhe_event(0, weights), (lhe_event(0, "\n".join(weights.splitlines()[::-1])), events))


def backward_chain(events: int) -> Command:
    rows = "".join(f"22 2 {row % 10_000 and row + 1} 0 0 0 0 0 1 1 0 0 9\n" for row in range(1, 10_001))
    return make.lhe((lhe_event(10_000, rows), events))


def regions(count: int) -> Command:
    member = '<auxiliary auxtype="volume" auxvalue="a[i]"/>'
    region = f'<auxiliary auxtype="Region" auxvalue="r[i]">{member}</auxiliary>'
    return make.gdml(
        volumes=loop(count, volume("a[i]0x12345678")), more=f"<userinfo>{loop(count, region)}</userinfo>"
    )


def named_elements(count: int) -> Command:
    return make.patched("[" + each(count, '{"name": "k$"}', ",") + "]", keys(10_000), 5)


# Within the limits, and at this size far beyond the cap on CPU time if the work went with the square.
WITHIN: dict[str, tuple[Callable[[int], Command], int]] = {
    "patches of large objects": (lambda n: make.patched(keys(10_000), keys(10_000), n), 100),
    "patches of a long list": (named_elements, 100_000),
    "many input files": (
        lambda n: [
            "config",
            make.run({"a": {"type": "TrackMlSource", "files": [f"f{i}" for i in range(n)]}})[1],
        ],
        100_000,
    ),
    "LHE models": (lambda n: make.lhe(lhe_event(), header=("<slha>", n)), 500_000),
    "LHE weights out of order": (reordered_weights, 100),
    "LHE mothers that come later": (backward_chain, 100),
    "HepMC3 chain of decays": (
        lambda n: make.hepmc3(f"E 1 0 {n}\n", "".join(f"P {i + 1} {i} 22 0 0 1 1 0 2\n" for i in range(n))),
        200_000,
    ),
    "GDML regions": (regions, 50_000),
    "GDML unknown materials": (
        lambda n: make.gdml(volumes=loop(n, volume("a[i]", material="G4_X[i]"))),
        100_000,
    ),
    "GDML placements": (
        lambda n: make.gdml(content=loop(n, '<physvol><volumeref ref="v"/><position x="i"/></physvol>')),
        100_000,
    ),
}


def caps(build: Path, gibibytes: int, cpu_seconds: int) -> list[str]:
    """The sanitizers reserve terabytes of addresses, and are slow."""
    if "BT_SANITIZE:STRING=\n" not in (build / "CMakeCache.txt").read_text():
        return []
    return ["prlimit", f"--as={gibibytes << 30}", f"--cpu={cpu_seconds}"]


@pytest.fixture(autouse=True)
def work_in_the_programs_folder(program: Program, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(program.folder)


@pytest.mark.parametrize(("maker", "words"), BEYOND.values(), ids=BEYOND)
def test_beyond_a_limit(program: Program, build: Path, maker: Maker, words: str) -> None:
    line = program.refuse(*maker(), through=caps(build, 1, 5))
    assert words in line
    assert len(line) < 2000


@pytest.mark.large
@pytest.mark.parametrize(("maker", "words"), FAR_BEYOND.values(), ids=FAR_BEYOND)
def test_beyond_a_large_limit(program: Program, build: Path, maker: Maker, words: str) -> None:
    assert words in program.refuse(*maker(), through=caps(build, 3, 30))


@pytest.mark.large
@pytest.mark.parametrize(("maker", "size"), WITHIN.values(), ids=WITHIN)
def test_within_the_limits(program: Program, build: Path, maker: Callable[[int], Command], size: int) -> None:
    result = program.call(*maker(size), through=caps(build, 1, 5))
    assert result.returncode == 0, result.stderr
