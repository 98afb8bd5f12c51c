"""Makes and reads HepMC3 files with the HepMC3 library, and jobs that copy them."""

import gzip
import io
import math
import random
from pathlib import Path
from typing import Any

import pyhepmc

WEIGHT_NAMES = ["Default", "MUR=2", "MUR=0.5"]
COPY_JOB: dict[str, Any] = {
    "digest": True,
    "modules": {
        "source": {"type": "HepMC3Source", "file": "in.hepmc3"},
        "hepmc3": {"type": "HepMC3Writer"},
    },
}


def random_particle(rng: random.Random, status: int) -> Any:
    code, mass = rng.choice([(22, 0.0), (11, 0.000511), (-211, 0.13957), (2212, 0.93827)])
    momentum = [rng.gauss(0, 10 ** rng.uniform(-2, 3)) for _ in range(3)]
    particle = pyhepmc.GenParticle([*momentum, math.hypot(*momentum, mass)], code, status)
    particle.generated_mass = mass
    return particle


def random_event(rng: random.Random, number: int, run: Any) -> Any:
    """Two beams, then vertices that join one or two of the particles so far."""
    event = pyhepmc.GenEvent()
    event.run_info = run
    event.event_number = number
    incoming, loose = [random_particle(rng, 4), random_particle(rng, 4)], []
    for _ in range(rng.randint(1, 12)):
        vertex = pyhepmc.GenVertex(
            [rng.gauss(0, 5) for _ in range(4)] if rng.random() < 0.5 else [0, 0, 0, 0]
        )
        for particle in incoming:
            particle.status = max(particle.status, 2)
            vertex.add_particle_in(particle)
        for _ in range(rng.randint(2, 4)):
            loose.append(random_particle(rng, 1))
            vertex.add_particle_out(loose[-1])
        event.add_vertex(vertex)
        incoming = [loose.pop(rng.randrange(len(loose))) for _ in range(rng.randint(1, 2))]
    event.weights = [rng.gauss(1, 2) for _ in WEIGHT_NAMES]
    section = pyhepmc.GenCrossSection()
    section.set_cross_section(41.5, 0.25)
    event.cross_section = section
    event.particles[2].attributes["flow1"] = 501
    event.attributes["unknown"] = "two\nlines"
    return event


def write_random_file(path: Path, count: int, mev_and_cm: bool = False) -> None:
    rng = random.Random(1)
    run = pyhepmc.GenRunInfo()
    run.weight_names = WEIGHT_NAMES
    with pyhepmc.io.WriterAscii(str(path)) as writer:
        for index in range(count):
            event = random_event(rng, 100 + 2 * index, run)
            if mev_and_cm:
                event.set_units(pyhepmc.Units.MEV, pyhepmc.Units.CM)
            writer.write(event)


def read_events(path: Path) -> list[Any]:
    content = path.read_bytes()
    text = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    with pyhepmc.open(io.BytesIO(text)) as file:
        events = list(file)
    assert len(events) == text.count(b"\nE ")
    return events


def history(event: Any) -> list[Any]:
    return [
        (p.pid, p.status, sorted(m.id for m in p.parents), sorted(d.id for d in p.children))
        for p in event.particles
    ]


def figures(event: Any) -> list[float]:
    values = [*event.weights, event.cross_section.xsec(), event.cross_section.xsec_err()]
    for particle in event.particles:
        values += [*particle.momentum, particle.generated_mass, *particle.production_vertex.position]
    return values


def event_lines(text: str) -> list[str]:
    """All but the record of the job, which names the input."""
    return [line for line in text.splitlines() if not line.startswith("A bunchtrain_job ")]
