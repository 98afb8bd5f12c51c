"""The geometry: path lengths and speed beside Geant4's navigator, and the cost of starting."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .figures import Figure
from .runner import BenchmarkError, Runner, Times, execute

RAYS = 10_000
VOLUMES = 25_000
EVERY_FEATURE = Path(__file__).parents[2] / "tests" / "Bridge" / "Gdml" / "every_feature.gdml"


@dataclass(frozen=True)
class Ray:
    crossings: int
    lengths: dict[str, float]

    def micrometres_per_crossing_from(self, other: "Ray") -> float:
        """In the material where they differ most, and over the smaller of their numbers of crossings."""
        names = self.lengths.keys() | other.lengths.keys()
        worst = max(
            (abs(self.lengths.get(name, 0) - other.lengths.get(name, 0)) for name in names), default=0
        )
        return 1e3 * worst / max(1, min(self.crossings, other.crossings))


def read_rays(file: Path) -> list[Ray]:
    rays = []
    for line in file.read_text().splitlines():
        crossings, *rest = line.split("\t")[6:]
        lengths: dict[str, float] = defaultdict(float)
        for name, length in zip(rest[::2], rest[1::2], strict=True):
            lengths[name.split("0x")[0]] += float(length)  # Geant4 cuts names there
        rays.append(Ray(int(crossings), lengths))
    return rays


def build_peer(prefix: Path, folder: Path) -> Path:
    source, program = Path(__file__).with_name("TraceGeant4.cc"), folder / "trace_geant4"
    folders = [
        f"-I{prefix}/include",
        f"-I{prefix}/include/Geant4",
        f"-L{prefix}/lib",
        f"-Wl,-rpath,{prefix}/lib",
    ]
    libraries = ["-lG4gdml", "-lG4geometry", "-lG4materials", "-lG4global", "-lxerces-c", "-lCLHEP"]
    execute(["g++", "-std=c++17", "-O2", source, "-o", program, *folders, *libraries])
    return program


def as_detector(file: Path, folder: Path) -> Path:
    """A plain copy, which Geant4 needs. A bare CAD part gets a material and a world."""
    text = gzip.decompress(file.read_bytes()).decode() if file.suffix == ".gz" else file.read_text()
    part = re.search(r'<world ref="(.*?)"', text)
    if part and "<materialref" not in text:
        world = (
            '<volume name="World"><materialref ref="G4_AIR"/><solidref ref="around"/>'
            f'<physvol><volumeref ref="{part[1]}"/></physvol></volume>'
        )
        text = (
            text.replace("<solidref", '<materialref ref="G4_Fe"/><solidref')
            .replace("</solids>", '<box name="around" x="20" y="20" z="20" lunit="m"/></solids>')
            .replace("</structure>", f"{world}</structure>")
            .replace(part[0], '<world ref="World"')
        )
    copy = folder / "detector.gdml"
    copy.write_text(text)
    return copy


def trace(*command: str | Path) -> Times:
    output = execute(command).output
    seconds = re.search(r"^trace_s=(\S+)", output, re.MULTILINE)
    if not seconds:
        raise BenchmarkError(f"{command[0]} traced nothing:\n{output}")
    return {"trace": float(seconds[1])}


def compare(runner: Runner, peer: Path, file: Path) -> Iterator[Figure]:
    name = file.name.split(".")[0][:20]
    detector = as_detector(file, runner.scratch)
    theirs, ours = runner.scratch / "geant4.tsv", runner.scratch / "bunchtrain.tsv"
    their_time, our_time = runner.best_of(
        lambda: trace(peer, detector, str(runner.scaled(RAYS)), theirs),
        lambda: trace(runner.build / "bin" / "bench_geometry", detector, theirs, ours),
    )
    our_rays = read_rays(ours)
    gaps = [a.micrometres_per_crossing_from(b) for a, b in zip(our_rays, read_rays(theirs), strict=True)]
    yield Figure(f"{name}: worst ray, a crossing", max(gaps), "um", at_most=1)
    yield Figure(
        f"{name}: time a crossing", 1e9 * our_time["trace"] / sum(ray.crossings for ray in our_rays), "ns"
    )
    yield Figure(f"{name}: speed over Geant4's", their_time["trace"] / our_time["trace"], "x")


def beside_geant4(runner: Runner, geant4: Path, reference: Path | None) -> Iterator[Figure]:
    peer = build_peer(geant4, runner.scratch)
    for file in [EVERY_FEATURE, *(sorted(reference.glob("*/*.gdml*")) if reference else [])]:
        yield from compare(runner, peer, file)


def many_volumes(count: int) -> str:
    """Each has a solid of its own, and is turned and placed in the world."""
    turn = 'deltaphi="360" aunit="deg"'
    shapes = [
        '<box name="s{0}" x="{1}" y="20" z="30"/>',
        f'<tube name="s{{0}}" rmin="2" rmax="{{1}}" z="30" {turn}/>',
        '<trd name="s{0}" x1="{1}" x2="20" y1="10" y2="15" z="30"/>',
        f'<polycone name="s{{0}}" {turn}><zplane z="-9" rmax="5"/><zplane z="0" rmax="{{1}}"/>'
        '<zplane z="9" rmax="5"/></polycone>',
    ]
    numbers = range(count)
    return "\n".join(
        [
            '<gdml><solids><box name="world" x="20" y="20" z="20" lunit="m"/>',
            *(shapes[n % len(shapes)].format(n, 10 + 10 * n / count) for n in numbers),
            "</solids><structure>",
            *(
                f'<volume name="v{n}"><materialref ref="G4_Fe"/><solidref ref="s{n}"/></volume>'
                for n in numbers
            ),
            '<volume name="World"><materialref ref="G4_AIR"/><solidref ref="world"/>',
            *(
                f'<physvol name="p{n}"><volumeref ref="v{n}"/><rotation name="r{n}" x="{n}" z="{n / 7}"/>'
                f'<position name="at{n}" x="{n % 30 * 60}" y="{n // 30 % 30 * 60}" z="{n // 900 * 60}"/>'
                "</physvol>"
                for n in numbers
            ),
            '</volume></structure><setup name="Default" version="1"><world ref="World"/></setup></gdml>',
        ]
    )


def start_up(runner: Runner) -> Iterator[Figure]:
    count = runner.scaled(VOLUMES)
    file = runner.scratch / "many.gdml"
    file.write_text(many_volumes(count))

    def start() -> Times:
        finished = execute([runner.build / "bin" / "bench_geometry", file])
        return {"seconds": finished.seconds, "peak": finished.peak_mib * 1.048576}

    [best] = runner.best_of(start)
    yield Figure(f"reading and building {count} volumes", best["seconds"], "s", at_most=5)
    yield Figure("peak memory", best["peak"], "MB", at_most=200)
