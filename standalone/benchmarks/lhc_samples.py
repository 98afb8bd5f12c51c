"""Makes the tracking benchmarks' proton collisions with Pythia 8: ttbar.hepmc3.gz and minbias.hepmc3.gz.

Run this file with a Python that has the module pythia8. With one --seed, one version of Pythia always
gives the same files. Only what a tracker can see is written: final particles, and the hadrons and leptons
that decay away from the collision.
"""

import argparse
import gzip
import importlib
import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COMMON = [
    "Beams:eCM = 13600",
    # K0S, Lambda and the other hyperons decay; pions, charged kaons and K0L do not.
    "ParticleDecays:limitTau0 = on",
    "ParticleDecays:tau0Max = 100",
    "Random:setSeed = on",
    "Print:quiet = on",
]
PROCESSES = {
    "ttbar": ["Top:gg2ttbar = on", "Top:qqbar2ttbar = on"],
    "minbias": ["SoftQCD:inelastic = on"],
}
SHORTEST_FLIGHT = 1e-2  # mm of c tau; what lives less gives its place in the record to its daughters


def particle_line(number: int, parent: int, particle: Any, status: int) -> str:
    momentum = f"{particle.px():.10g} {particle.py():.10g} {particle.pz():.10g} {particle.e():.10g}"
    return f"P {number} {parent} {particle.id()} {momentum} {particle.m():.8g} {status}"


def event_lines(number: int, record: Any) -> Iterator[str]:
    """One event in HepMC3's ASCII format. Vertex -1 is the collision."""
    lines = [particle_line(beam, 0, record[beam], 4) for beam in (1, 2)] + ["V -1 0 [1,2]"]
    particles, vertices = 2, 1
    vertex_after: dict[int, int] = {}  # by place in Pythia's record: where its daughters start
    for index in range(3, record.size()):
        particle = record[index]
        from_decay = 91 <= particle.statusAbs() <= 99
        start = vertex_after.get(particle.mother1(), -1) if from_decay else -1
        flies = particle.statusHepMC() == 2 and particle.tau0() > SHORTEST_FLIGHT
        vertex_after[index] = start
        if particle.isFinal() or flies:
            particles += 1
            lines.append(particle_line(particles, start, particle, 2 if flies else 1))
        if flies:
            vertices += 1
            vertex_after[index] = -vertices
            end = f"{particle.xDec():.9g} {particle.yDec():.9g} {particle.zDec():.9g} {particle.tDec():.9g}"
            lines.append(f"V {-vertices} 0 [{particles}] @ {end}")
    yield from (f"E {number} {vertices} {particles}", "U GEV MM", *lines)


def generate(process: str, events: int, seed: int, path: Path) -> None:
    pythia = importlib.import_module("pythia8").Pythia(os.environ["PYTHIA8DATA"], False)
    settings = [*COMMON, *PROCESSES[process], f"Random:seed = {seed}"]
    if not all(pythia.readString(setting) for setting in settings) or not pythia.init():
        sys.exit(f"Pythia could not be set up for {process}")
    unfinished = path.with_suffix(".part")
    with io.TextIOWrapper(gzip.GzipFile(unfinished, "wb", compresslevel=3, mtime=0), newline="\n") as file:
        file.write("HepMC::Version 3.02.06\nHepMC::Asciiv3-START_EVENT_LISTING\n")
        for number in range(events):
            if not any(pythia.next() for _ in range(10)):
                sys.exit(f"Pythia failed ten times at {process} event {number}")
            file.writelines(line + "\n" for line in event_lines(number, pythia.event))
        file.write("HepMC::Asciiv3-END_EVENT_LISTING\n")
    unfinished.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ttbar", type=int, default=50, help="events")
    parser.add_argument("--minbias", type=int, default=2000, help="events")
    parser.add_argument("--seed", type=int, default=1, help="of ttbar; minimum bias takes the next")
    arguments = parser.parse_args()
    os.environ.setdefault("PYTHIA8DATA", str(Path(sys.prefix, "share", "Pythia8", "xmldoc")))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for seed, process in enumerate(PROCESSES, arguments.seed):
        generate(process, getattr(arguments, process), seed, arguments.folder / f"{process}.hepmc3.gz")


if __name__ == "__main__":
    main()
