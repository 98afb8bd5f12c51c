"""Measures bunchtrain's speed and memory against its bars, and beside its peers. See docs/benchmarks.md."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from . import (
    cms,
    drell_yan,
    framework,
    full_chain,
    generator,
    geometry,
    hard_process,
    les_houches,
    offloading,
    pdfs,
    pileup,
    processes,
    proton_events,
    python_package,
    showers,
    soak,
    tracking,
    transport_limits,
)
from .figures import Figure
from .lep_peers import LepPeers
from .lep_reference import LepReference
from .madgraph import MadGraph
from .runner import BenchmarkError, Runner
from .shower_runs import EmReference, Geant4

TITLES = {
    "peer": "Beside mkFit, one thread",
    "lanes": "SIMD lanes",
    "paper": "The set-up of the 2015 paper",
    "pulls": "Pulls of the five track parameters",
    "pileup": "From hits to selected tracks, with pile-up",
    "cms": "Beside mkFit in CMS's layers, one thread",
    "threads": "Threads",
    "overhead": "Framework cost",
    "memory": "Memory",
    "python": "The Python package beside C++",
    "generator": "The generator, one thread",
    "scaling": "The generator's threads and memory",
    "files": "HepMC3 files",
    "records": "Conservation, and fixed order",
    "tune": "The default tune against LEP's data",
    "rivet": "Rivet on our HepMC3 events",
    "z_pt": "The Z's pT beside ATLAS's data",
    "z_speed": "pp -> Z to hadrons beside Pythia, one thread",
    "pdfs": "Parton densities beside LHAPDF",
    "amplitudes": "Summed matrix elements, one thread",
    "cross_sections": "The reference cross sections",
    "processes": "Unweighting by process, one thread",
    "unweighted": "Unweighted events beside MadEvent, one thread",
    "lhe": "LHE and LHEH5 files, one thread",
    "pythia": "Pythia on our LHE and LHEH5 files",
    "pp_records": "Conservation in proton collisions",
    "z_jet": "MadGraph's Z + jet events at hadron level, beside Pythia",
    "rays": "Rays through GDML geometries, beside Geant4",
    "volumes": "Starting with a large geometry",
    "showers": "Showers beside Geant4's",
    "transport": "CPU time of a shower beside Geant4, one thread",
    "sweep": "The transport's threads, energies, batches, slots and primaries",
    "detectors": "Showers in real detectors",
    "offload": "A Geant4 application with and without the offload, two threads",
    "offload_sweep": "The offload's threads, run managers, energies and buffers",
    "demo": "The mass peaks of the full chain",
    "chain": "The full chain beside its stages run alone, one thread",
    "soak": "Each shipped job at ten times its size",
}
ONLY_IF_NAMED = {"soak"}
NEEDS = {
    "peer": ["mkfit"],
    "cms": ["cms_mkfit", "cms_events"],
    "tune": ["lep_reference"],
    "rivet": ["lep_peers", "lep_reference"],
    "z_speed": ["lep_peers"],
    "cross_sections": ["me_reference"],
    "pdfs": ["lhapdf"],
    "unweighted": ["madgraph", "me_reference"],
    "pythia": ["lep_peers"],
    "z_jet": ["lep_peers", "madgraph", "me_reference"],
    "rays": ["geant4"],
    "showers": ["em_reference"],
    "transport": ["geant4", "em_reference"],
    "sweep": ["em_reference"],
    "detectors": ["em_reference"],
    "offload": ["geant4", "em_reference"],
    "offload_sweep": ["geant4", "em_reference"],
}


def existing(name: str) -> Path:
    path = Path(name).expanduser().absolute()
    if not path.exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m standalone.benchmarks", description=__doc__)
    parser.add_argument("--build", type=existing, default="build", help="a release build folder")
    parser.add_argument("--mkfit", type=existing, help="the peer's program")
    parser.add_argument(
        "--events", type=existing, help="events with seeds in mkfit-toy; simulated if not given"
    )
    parser.add_argument("--score", type=existing, help="the script that scores tracks")
    parser.add_argument("--cms-mkfit", type=existing, help="the peer's program for CMS's geometry")
    parser.add_argument("--cms-events", type=existing, help="events with seeds in cms-phase1")
    parser.add_argument("--samples", type=existing, help="the folder that lhc_samples.py has filled")
    parser.add_argument("--lep-peers", type=existing, help="a conda environment with Pythia, Rivet and g++")
    parser.add_argument("--lep-reference", type=existing, help="a folder with LEP's data and their score.py")
    parser.add_argument("--madgraph", type=existing, help="a conda environment with MadGraph and LHAPDF")
    parser.add_argument("--madgraph-work", type=Path, help="keeps MadGraph's code; by default BUILD/madgraph")
    parser.add_argument("--lhapdf", type=existing, help="a conda environment with LHAPDF 6.5")
    parser.add_argument("--me-reference", type=existing, help="a folder with MadGraph's points and CT14lo")
    parser.add_argument("--geant4", type=existing, help="a conda environment with Geant4")
    parser.add_argument("--em-reference", type=existing, help="a folder with GDML files and Geant4's showers")
    parser.add_argument("--instruction-set", default="x86-64-v3")
    parser.add_argument("--only", nargs="+", choices=TITLES, help="run only these groups")
    parser.add_argument("--rounds", type=int, default=5, help="turns of each contender; the best counts")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the jobs' numbers of events")
    parser.add_argument("--check", action="store_true", help="exit with status 1 if a bar is missed")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or not arguments.scale > 0:
        parser.error("--rounds and --scale must be positive")
    if arguments.mkfit and not (arguments.events and arguments.score):
        parser.error("--mkfit needs --events and --score (for make: EVENTS and SCORE)")
    if arguments.cms_mkfit and not arguments.score:
        parser.error("--cms-mkfit needs --score (for make: SCORE)")
    for name in arguments.only or []:
        if missing := missing_for(name, arguments):
            parser.error(f"the group '{name}' needs {missing}")
    return arguments


def missing_for(group: str, arguments: argparse.Namespace) -> str:
    absent = [need for need in NEEDS.get(group, []) if not getattr(arguments, need)]
    return " and ".join(f"--{need.replace('_', '-')} (for make: {need.upper()}=path)" for need in absent)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else os.uname().machine}, {cores} cores, load {os.getloadavg()[0]:.1f}"


def madgraph_of(arguments: argparse.Namespace) -> MadGraph:
    work = arguments.madgraph_work or arguments.build / "madgraph"
    return MadGraph(arguments.madgraph, arguments.me_reference, work.absolute())


def measure(arguments: argparse.Namespace, runner: Runner) -> int:
    """Prints the figures as they come, and returns how many miss their bars."""
    events = cache(lambda: arguments.events or tracking.simulate_events(runner))
    peers = LepPeers(arguments.lep_peers) if arguments.lep_peers else None
    em = EmReference(arguments.em_reference)
    geant4 = cache(lambda: Geant4(arguments.geant4, em, arguments.build.absolute() / "g4_shower"))
    groups: dict[str, Callable[[], Iterator[Figure]]] = {
        "peer": lambda: tracking.beside_peer(runner, events(), arguments.mkfit, arguments.score),
        "lanes": lambda: tracking.lanes(runner, events()),
        "paper": lambda: tracking.paper_setup(runner),
        "pulls": lambda: tracking.pulls(runner),
        "pileup": lambda: pileup.chain(runner, arguments.samples),
        "cms": lambda: cms.beside_peer(
            runner, arguments.cms_events, arguments.cms_mkfit, arguments.score, arguments.samples
        ),
        "threads": lambda: framework.threads(runner, events()),
        "overhead": lambda: framework.overhead(runner),
        "memory": lambda: framework.memory(runner),
        "python": lambda: python_package.beside_cpp(runner),
        "generator": lambda: generator.speed(runner, peers),
        "scaling": lambda: generator.scaling(runner),
        "files": lambda: generator.files(runner),
        "records": lambda: generator.records(runner),
        "tune": lambda: generator.tune(runner, LepReference(arguments.lep_reference)),
        "rivet": lambda: generator.rivet(
            runner, LepPeers(arguments.lep_peers), LepReference(arguments.lep_reference)
        ),
        "z_pt": lambda: drell_yan.transverse_momentum(runner),
        "z_speed": lambda: drell_yan.speed(runner, LepPeers(arguments.lep_peers)),
        "pdfs": lambda: pdfs.beside_lhapdf(
            runner, arguments.lhapdf, arguments.me_reference, arguments.lep_peers
        ),
        "amplitudes": lambda: hard_process.matrix_elements(
            runner, None if missing_for("unweighted", arguments) else madgraph_of(arguments)
        ),
        "cross_sections": lambda: processes.cross_sections(runner, arguments.me_reference),
        "processes": lambda: processes.unweighting(runner),
        "unweighted": lambda: hard_process.unweighted(runner, madgraph_of(arguments)),
        "lhe": lambda: les_houches.files(runner),
        "pythia": lambda: les_houches.pythia(runner, LepPeers(arguments.lep_peers)),
        "pp_records": lambda: proton_events.records(runner),
        "z_jet": lambda: proton_events.beside_pythia(
            runner, LepPeers(arguments.lep_peers), madgraph_of(arguments)
        ),
        "rays": lambda: geometry.beside_geant4(runner, arguments.geant4, arguments.em_reference),
        "volumes": lambda: geometry.start_up(runner),
        "showers": lambda: showers.physics(runner, em, geant4() if arguments.geant4 else None),
        "transport": lambda: showers.speed(runner, em, geant4()),
        "offload": lambda: offloading.beside_geant4(runner, em),
        "offload_sweep": lambda: offloading.sweep(runner, em),
        "sweep": lambda: transport_limits.sweep(runner, em),
        "detectors": lambda: transport_limits.real_detectors(
            runner, em, geant4() if arguments.geant4 else None
        ),
        "demo": lambda: full_chain.demo(runner),
        "chain": lambda: full_chain.beside_stages(runner),
        "soak": lambda: soak.shipped_jobs(runner),
    }
    tracked = arguments.events.name if arguments.events else "simulated hits"
    print(f"{machine()}; {runner.instruction_set}; {tracked}; best of {runner.rounds} rounds")
    missed = 0
    for name in arguments.only or [name for name in TITLES if name not in ONLY_IF_NAMED]:
        print(f"\n{TITLES[name]}", flush=True)
        if missing := missing_for(name, arguments):
            print(f"  left out; give {missing}")
            continue
        for figure in groups[name]():
            print(figure, flush=True)
            missed += figure.missed
    print(f"\nBars missed: {missed}")
    return missed


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="bunchtrain-bench-") as scratch:
        runner = Runner(
            arguments.build, Path(scratch), arguments.rounds, arguments.scale, arguments.instruction_set
        )
        try:
            missed = measure(arguments, runner)
        except (BenchmarkError, OSError) as error:
            print(f"benchmarks: {error}", file=sys.stderr)
            return 1
    return 1 if missed and arguments.check else 0


if __name__ == "__main__":
    sys.exit(main())
