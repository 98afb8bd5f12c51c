"""A small stand-in for TrackML's files: its 48 layers with large modules, and helices in its barrel."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Table = list[list[object]]

BARRELS = {8: (32, 72, 116, 172), 13: (260, 360, 500, 660), 17: (820, 1020)}
STRIP_DISCS = (1220, 1500, 1800, 2150, 2550, 2950)
# By the volumes at -z and +z: the middle radius, the half length, and the places in z.
DISCS = {
    (7, 9): (100, 70, (600, 700, 820, 960, 1100, 1300, 1500)),
    (12, 14): (470, 230, STRIP_DISCS),
    (16, 18): (880, 130, STRIP_DISCS),
}
SECTORS = 32
RADIUS_PER_GEV = 1 / (0.299792458e-3 * 2)  # mm, in 2 T


@dataclass(frozen=True)
class Muon:
    charge: int
    pt: float
    eta: float
    phi: float
    z0: float

    def point(self, path: float) -> tuple[float, float, float]:
        """After that length in the transverse plane."""
        bend = -self.charge / (self.pt * RADIUS_PER_GEV)
        turned = self.phi + bend * path
        x, y = math.sin(turned) - math.sin(self.phi), math.cos(self.phi) - math.cos(turned)
        return x / bend, y / bend, self.z0 + path * math.sinh(self.eta)

    def crossing(self, radius: float) -> tuple[int, tuple[float, float, float]]:
        """The module, from 0, of a polygon with that inner radius, and the point on it."""
        path = radius
        for _ in range(20):
            x, y, _ = self.point(path)
            sector = round(math.atan2(y, x) / math.tau * SECTORS) % SECTORS
            angle = math.tau * sector / SECTORS
            path += radius - x * math.cos(angle) - y * math.sin(angle)
        return sector, self.point(path)


def sensor_rows() -> Iterator[list[object]]:
    for sector in range(SECTORS):
        c, s = math.cos(math.tau * sector / SECTORS), math.sin(math.tau * sector / SECTORS)
        for volume, radii in BARRELS.items():
            for layer, r in enumerate(radii, 1):
                sizes = 0.15, r / 10, r / 10, 490 if volume == 8 else 1080, 0.05, 0.06 if volume == 8 else 1.2
                yield [volume, 2 * layer, sector + 1, r * c, r * s, 0, -s, 0, c, c, 0, s, 0, 1, 0, *sizes]
        for volumes, (r, half, places) in DISCS.items():
            sizes = 0.15, (r - half) / 10, (r + half) / 10, half, 0.05, 0.06
            for volume, side in zip(volumes, (-1, 1), strict=True):
                for layer, z in enumerate(places, 1):
                    axes = s, c, 0, -c, s, 0, 0, 0, 1
                    yield [volume, 2 * layer, sector + 1, r * c, r * s, side * z, *axes, *sizes]


def write_table(file: Path, heading: str, rows: Sequence[Sequence[object]]) -> None:
    file.write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]) + "\n")


def write_sensors(folder: Path) -> None:
    rotation = ",".join(f"rot_{axis}{local}" for axis in "xyz" for local in "uvw")
    sizes = "module_t,module_minhu,module_maxhu,module_hv,pitch_u,pitch_v"
    heading = f"volume_id,layer_id,module_id,cx,cy,cz,{rotation},{sizes}"
    write_table(folder / "detectors.csv", heading, list(sensor_rows()))


def write_event(prefix: Path, seed: int, count: int) -> list[Muon]:
    rng = random.Random(seed)
    muons = [
        Muon(
            rng.choice((-1, 1)),
            rng.uniform(1.2, 8),
            rng.uniform(-0.6, 0.6),
            rng.uniform(-3, 3),
            rng.gauss(0, 50),
        )
        for _ in range(count)
    ]
    hits: Table = []
    truth: Table = []
    particles: Table = []
    for number, muon in enumerate(muons, 2**60):
        momentum = [muon.pt * part for part in (math.cos(muon.phi), math.sin(muon.phi), math.sinh(muon.eta))]
        particles.append([number, 0, 0, muon.z0, *momentum, muon.charge, 10])
        for volume, radii in BARRELS.items():
            for layer, radius in enumerate(radii, 1):
                sector, point = muon.crossing(radius)
                hits.append([len(hits) + 1, *point, volume, 2 * layer, sector + 1])
                truth.append([len(hits), number, *point, *momentum, 1e-4])
    write_table(Path(f"{prefix}-hits.csv"), "hit_id,x,y,z,volume_id,layer_id,module_id", hits)
    write_table(Path(f"{prefix}-truth.csv"), "hit_id,particle_id,tx,ty,tz,tpx,tpy,tpz,weight", truth)
    write_table(Path(f"{prefix}-particles.csv"), "particle_id,vx,vy,vz,px,py,pz,q,nhits", particles)
    return muons
