"""What Les Houches files cost, and what Pythia says of ours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .figures import Figure
from .lep_peers import LepPeers
from .runner import BenchmarkError, Runner, Times, execute

PROCESSES = {
    "p p > e+ e- j j": 13000,
    "p p > mu+ vm j": 13000,
    "p p > t t~ j": 13000,
    "p p > j j j": 13000,
    "e+ e- > j j j j": 500,
}
MODULES = {"events.lhe": "Lhe", "events.lhe.gz": "Lhe", "events.lheh5": "Lheh5"}
# Pythia's notes on its own later stages, which any sample draws now and then.
OWN_TROUBLES = re.compile(
    r"Shower|Fragmentation|BeamRemnants|BeamParticle|HadronLevel|hadronLevel|ParticleDecays|HadronWidths"
)


@dataclass(frozen=True)
class Showered:
    events: int
    sigma_pb: float
    weights: int
    complaints: list[str]


def shower(peers: LepPeers, program: Path, *arguments: str | Path) -> Showered:
    output = execute([program, *arguments], peers.environment).output
    line = re.search(r"^pythia events=(\d+) sigma_pb=(\S+) weights=(\d+)", output, re.MULTILINE)
    if not line:
        raise BenchmarkError(f"{program} gave no result:\n{output}")
    messages = re.findall(r"^message \d+ (.*)", output, re.MULTILINE)
    complaints = [message for message in messages if not OWN_TROUBLES.search(message)]
    return Showered(int(line[1]), float(line[2]), int(line[3]), complaints)


def generate(runner: Runner, process: str, events: int, names: list[str], **keys: Any) -> dict[str, Any]:
    """Leaves the files in the scratch folder, and returns the summary's modules."""
    writers = {
        name.replace(".", "_"): {"type": f"{MODULES[name]}Writer", "file": str(runner.scratch / name)}
        for name in names
    }
    hard = {"process": process, "sqrt_s": PROCESSES[process], **keys}
    job = {
        "include": ["pp_partons.json"],
        "events": events,
        "threads": 1,
        "modules": {"hard": hard, **writers},
    }
    modules: dict[str, Any] = runner.job(job)[1]["modules"]
    return modules


def read(runner: Runner, file: Path) -> dict[str, Any]:
    source = {"type": f"{MODULES.get(file.name, 'Lhe')}Source", "file": str(file)}
    return runner.job({"threads": 1, "modules": {"file": source}})[1]


def files(runner: Runner) -> Iterator[Figure]:
    events = runner.scaled(20_000)

    def measure() -> Times:
        modules = generate(runner, "p p > e+ e- j j", events, list(MODULES))
        seconds = {}
        for name in MODULES:
            seconds[f"{name}: writing"] = modules[name.replace(".", "_")]["cpu_s"]
            seconds[f"{name}: reading"] = read(runner, runner.scratch / name)["modules"]["file"]["cpu_s"]
        return seconds

    for name, seconds in runner.best_of(measure)[0].items():
        yield Figure(name, 1e6 * seconds / events, "us/event")
    for name in MODULES:
        yield Figure(f"{name}: size", (runner.scratch / name).stat().st_size / 1e3 / events, "kB/event")


def pythia(runner: Runner, peers: LepPeers) -> Iterator[Figure]:
    has_lheh5 = (peers.prefix / "include" / "highfive").is_dir()
    if not has_lheh5:
        print("  LHEH5 is left out; Pythia's environment lacks highfive")
    program = peers.compile(
        "ShowerWithPythia.cc", runner.scratch, *(["-DWITH_HIGHFIVE", "-lhdf5"] * has_lheh5)
    )
    names = [name for name in MODULES if has_lheh5 or MODULES[name] == "Lhe"]
    events, copy = runner.scaled(1000), runner.scratch / "pythia.lhe"
    for process in PROCESSES:
        variations = [[2, 1], [0.5, 0.5]]
        results = generate(runner, process, events, names, scale_variations=variations)["hard"]["results"]
        runs = [shower(peers, program, runner.scratch / name, str(events), copy) for name in names]
        complaints = sorted({complaint for run in runs for complaint in run.complaints})
        for complaint in complaints:
            print(f"  {complaint}")
        lost = sum(events - run.events + abs(run.weights - len(variations)) for run in runs)
        lost += runs[-1].events - read(runner, copy)["events"]
        miss = max(abs(run.sigma_pb / results["cross_section_pb"] - 1) for run in runs)
        yield Figure(f"{process}: complaints", len(complaints), "", at_most=0)
        yield Figure(f"{process}: events or weights lost", lost, "", at_most=0)
        yield Figure(f"{process}: cross section off by", 100 * miss, "%", at_most=2)
