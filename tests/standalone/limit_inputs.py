"""Inputs of any size, for the limits of docs/limits.md.

Each function writes its files into the working folder, and returns the program's arguments.
"""

import gzip
import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tests.standalone.trackml_files import write_sensors

Command = list[str]
MIB = 1 << 20


def write(name: str, *parts: str | tuple[str, int]) -> str:
    """In gzip if a part is a text and how often it comes, so that gigabytes cost nothing to write."""
    if all(isinstance(part, str) for part in parts):
        Path(name).write_text("".join(map(str, parts)))
        return name
    with Path(name).open("wb") as file:
        for part in parts:
            text, times = (part, 1) if isinstance(part, str) else part
            step = max(min(MIB // max(len(text), 1), times), 1)
            file.write(gzip.compress(text.encode() * step, 1) * (times // step))
            file.write(gzip.compress(text.encode() * (times % step), 1))
    return name


def each(count: int, pattern: str, separator: str = "") -> str:
    """The pattern with each number from 0 in place of $."""
    return separator.join(pattern.replace("$", str(number)) for number in range(count))


def run(modules: dict[str, Any], **keys: Any) -> Command:
    return ["run", write("job.json", json.dumps({"modules": modules, "threads": 1, **keys}))]


def job(text: str, **files: str) -> Command:
    """A job with these further keys."""
    for name, content in files.items():
        write(f"{name}.json", content)
    return ["config", write("job.json", '{"modules": {"a": {"type": "EmptySource"}}, ', text, "}")]


def patched(first: str, second: str, times: int = 1) -> Command:
    """The key `provenance` takes any JSON."""
    return job(
        f'"include": ["a.json", {each(times, json.dumps("b.json"), ",")}]',
        a=f'{{"provenance": {first}}}',
        b=f'{{"provenance": {second}}}',
    )


def source(kind: str, file: str) -> Command:
    return run({"source": {"type": kind, "file": file}})


def hepmc3(*parts: str | tuple[str, int]) -> Command:
    start, end = "HepMC::Asciiv3-START_EVENT_LISTING\n", "HepMC::Asciiv3-END_EVENT_LISTING\n"
    return source("HepMC3Source", write("in.hepmc3", start, *parts, end))


def lhe(*events: str | tuple[str, int], header: str | tuple[str, int] = "", processes: int = 1) -> Command:
    init = f"<init>\n11 -11 45 45 0 0 0 0 3 {processes}\n1 0 1 1\n</init>\n"
    return source(
        "LheSource", write("in.lhe", "<LesHouchesEvents>\n", header, init, *events, "</LesHouchesEvents>\n")
    )


def lhe_event(particles: int = 0, rest: str = "") -> str:
    return f"<event>\n{particles} 1 1 91 -1 -1\n{rest}</event>\n"


def points(*parts: str | tuple[str, int]) -> Command:
    return ["me", "g g > g g", "--points", write("in.csv", *parts)]


def trackml(*rows: str | tuple[str, int]) -> Command:
    write_sensors(Path())
    write("in-hits.csv", "hit_id,x,y,z,volume_id,layer_id,module_id\n", *rows)
    return ["track", "in", "--detector", "trackml", "--threads", "1"]


def pdf(*member: str | tuple[str, int], keys: str | tuple[str, int] = "") -> Command:
    write("in.info", "NumMembers: 1\nAlphaS_Lambda5: 0.2\n", keys)
    write("in_0000.dat", "---\n", *member)
    return run({"hard": {"type": "HardProcess", "pdf": "./in.info"}}, events=0)


def with_setup(module: dict[str, Any], **setup: Any) -> Command:
    return run({"gun": {"type": "ParticleGun"}, "user": module}, setup=setup, events=0)


def detector(layers: int, **keys: Any) -> Command:
    layer = {"kind": "barrel", "r_min": 34, "r_max": 36, "z_min": -300, "z_max": 300}
    defaults = {"sigma_r_phi": 0.02, "sigma_z": 0.05, **keys}
    file = {"format": 1, "field": {"central": 2}, "layer_defaults": defaults, "layers": [layer] * layers}
    return with_setup({"type": "TrackerSimulation"}, detector={"file": file})


def gdml(
    *,
    start: str | tuple[str, int] = "",
    define: str | tuple[str, int] = "",
    materials: str = "",
    solids: str = "",
    volumes: str = "",
    content: str = "",
    more: str = "",
) -> Command:
    """The world has the `content`, and the volume `v` is there to be placed."""
    write(
        "in.gdml",
        start,
        "<gdml><define>",
        define,
        f"</define><materials>{materials}</materials><solids>",
        '<tube name="s" rmax="900" z="900" deltaphi="7"/>',
        f"{solids}</solids><structure>{volume('v')}{volumes}{volume('world', content)}</structure>",
        f'{more}<setup><world ref="world"/></setup></gdml>',
    )
    return with_setup({"type": "EmTransport"}, geometry={"file": "in.gdml"})


def volume(name: str, content: str = "", solid: str = "s", material: str = "G4_AIR") -> str:
    return f'<volume name="{name}"><materialref ref="{material}"/><solidref ref="{solid}"/>{content}</volume>'


def placed(name: str) -> str:
    return f'<physvol><volumeref ref="{name}"/></physvol>'


def loop(rounds: int, content: str) -> str:
    return f'<loop for="i" from="1" to="{rounds}">{content}</loop>'


def nested(levels: int, make: Callable[[str, str], str], stem: str = "n") -> Command:
    """`make(name, inner)` is one level, from `v` outwards."""
    names = ["v", *(f"{stem}{level}" for level in range(levels))]
    return gdml(volumes="".join(map(make, names[1:], names)), content=placed(names[-1]))


def doubling(name: str, inner: str) -> str:
    return f'<assembly name="{name}">{placed(inner) * 2}</assembly>'


def replicas(count: int, axis: str) -> Command:
    rule = f'<direction {axis}="1"/><width value="1e-4"/>'
    return gdml(
        content=f'<replicavol number="{count}"><volumeref ref="v"/>'
        f"<replicate_along_axis>{rule}</replicate_along_axis></replicavol>"
    )


def solid(text: str) -> Command:
    """Places the solid `it`."""
    return gdml(solids=text, volumes=volume("it", solid="it"), content=placed("it"))


def unions(levels: int, second: str) -> Command:
    """Each has the one before as its first part."""
    union = f'<union name="u[i]"><first ref="u[i-1]"/><second ref="{second}"/></union>'
    last = f'<union name="it"><first ref="u_{levels - 1}"/><second ref="s"/></union>'
    return solid('<orb name="u_-1" r="1"/>' + loop(levels, union) + last)


def extruded(corners: int, sections: int) -> str:
    vertex = f'<twoDimVertex x="99*cos(6*i/{corners})" y="99*sin(6*i/{corners})"/>'
    section = '<section zPosition="i/100" scalingFactor="2+sin(i)"/>'
    return f'<xtru name="it">{loop(corners, vertex)}{loop(sections, section)}</xtru>'


def includes(depth: int, times: int = 1) -> Command:
    for level in range(depth):
        write(f"{level}.xml", f"&e{level + 1};" if level + 1 < depth else "")
    entities = each(depth, '<!ENTITY e$ SYSTEM "$.xml">')
    return gdml(start=f"<!DOCTYPE gdml [{entities}]>", define="&e0;" * times)


def laughs(levels: int) -> Command:
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(levels))
    return gdml(start=f'<!DOCTYPE gdml [<!ENTITY e0 "{" " * 99}">{entities}]>', define=f"&e{levels};")


def event_file(change: Callable[[h5py.Group], object]) -> Command:
    """One event with an empty HitMask, whose group is changed."""
    with h5py.File("in.h5", "w", libver="v108") as file:
        file.attrs.update(format="bunchtrain-events", format_version=1)
        file["event_numbers"] = np.zeros(1, np.uint64)
        product = file.create_group("products/a.mask")
        product.attrs.update(type="HitMask", version=1)
        product["offsets"] = np.zeros(2, np.int64)
        change(product)
    return source("Hdf5Source", "in.h5")


def claim_rows(rows: int, padding: int = 0, chunk: int = 1024) -> Command:
    def change(product: h5py.Group) -> None:
        product["offsets"][1] = rows
        product.create_dataset("used", (rows,), np.int32, chunks=(chunk,), maxshape=(None,), compression=1)
        product.file["padding"] = np.zeros(padding, np.uint8)

    return event_file(change)


def linked(products: int, columns: int, names: str = "") -> Command:
    def change(product: h5py.Group) -> None:
        product.attrs["some_names"] = names
        product["used"] = np.zeros(0, np.int32)
        for number in range(columns):
            product[str(number)] = product["used"]
        for number in range(products):
            product.parent[f"b.{number}"] = product

    return event_file(change)


def lheh5(particle_count: int = 0, names: int = 0, **shapes: tuple[int, int]) -> Command:
    with h5py.File("in.lheh5", "w", libver="v108") as file:
        file["init"] = [11, -11, 45, 45, 0, 0, 0, 0, 3, 1]
        for name, shape in {
            "procInfo": (1, 6),
            "events": (1, 10),
            "particles": (10**9, 13),
            **shapes,
        }.items():
            file.create_dataset(name, shape, float, chunks=(1, 6))
        file["events"][0, :4] = [1, particle_count, 0, 1]
        if names:
            file["procInfo"].attrs["sourceProcId"] = np.zeros(names, "S1")
    return source("Lheh5Source", "in.lheh5")


def mkfit_events(layers: int) -> Command:
    Path("in.bin").write_bytes(struct.pack("<8i", 0xBEEF, 5, 160, 44, 4, layers, 0, 0))
    return source("MkFitSource", "in.bin")


def mkfit_geometry(layers: int, size: int) -> Command:
    with Path("in.bin").open("wb") as file:
        file.write(struct.pack("<8i", 0xB00F, 3, 248, 160, 44, 16, layers, layers))
        file.truncate(size)
    return with_setup({"type": "TrackerSimulation"}, detector={"mkfit_file": "in.bin"})


def particles(changes: dict[str, Any]) -> Command:
    modules = {"hard": {"type": "Annihilation"}, "shower": {"type": "DipoleShower"}}
    return run(modules, setup={"particles": {"changes": changes}}, events=0)


def iteration(**keys: Any) -> Command:
    modules = {"tracking": {"iteration": keys}}
    return ["run", write("job.json", json.dumps({"include": "toy_tracking.json", "modules": modules}))]


def regions(count: int, layers: int) -> Command:
    return iteration(m_steering_params=[{"m_layer_plan": [{"m_layer": 0}] * layers}] * count)


def selection_model(depth: int) -> Command:
    nodes = [node for split in range(depth) for node in (["pt", 1, 2 * split + 1, 2 * split + 2], 0)]
    write("model.json", json.dumps({"format": 1, "bias": 0, "trees": [[*nodes, 0]]}))
    return ["run", "cms_tracking.json", "--set", "modules.initial.model=model.json"]
