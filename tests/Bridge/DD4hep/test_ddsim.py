"""The steering example, run by ddsim on SiD with and without the offload."""

import json
import math
import statistics
from pathlib import Path
from typing import Any

import pytest

from standalone.benchmarks.offloading import Application, mean_of
from standalone.benchmarks.runner import execute

EVENTS = 40
READ = """
import json, sys, ROOT
ROOT.gSystem.Load("libDDG4Plugins")
file = ROOT.TFile(sys.argv[1])
events = []
for event in file.Get("EVENT"):
    hits, particles = list(event.EcalBarrelHits), {particle.id for particle in event.MCParticles}
    events.append({
        "energy": sum(hit.energyDeposit for hit in hits),
        "cells": len(hits),
        "vertex_hits": len(event.SiVertexBarrelHits),
        "orphans": sum(part.trackID not in particles for hit in hits for part in hit.truth),
    })
print(json.dumps(events))
"""


def simulate(
    application: Application, steering: Path, folder: Path, *more: str
) -> tuple[str, list[dict[str, Any]]]:
    if not (application.build / "lib" / "libbt_dd4hep.so").exists():
        pytest.skip("this build has no DD4hep; run `make test-dd4hep`")
    prefix = application.setting("DD4hep_ROOT")
    script = """
        export CONDA_PREFIX=$1 PATH=$1/bin:$PATH LD_LIBRARY_PATH=$2/lib
        cd "$3" && shift 3
        for file in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh "$CONDA_PREFIX/bin/thisdd4hep_only.sh"; do
          [[ -f $file ]] && source "$file"
        done
        exec "$@"
    """

    def within(*command: str | Path) -> str:
        return execute(["bash", "-c", script, "bash", prefix, application.build, folder, *command]).output

    compact = prefix / "DDDetectors" / "compact" / "SiD.xml"
    options = ["--numberOfEvents", str(EVENTS), "--gun.energy", "3*GeV", "--random.seed", "1", *more]
    log = within("ddsim", "--steeringFile", steering, "--compactFile", compact, *options)
    return log, json.loads(within("python", "-c", READ, "showers.root").splitlines()[-1])


def test_hits_in_sid_are_those_of_geant4_and_name_their_particles(
    application: Application, root: Path, tmp_path: Path
) -> None:
    steering = root / "examples" / "dd4hep" / "steering.py"
    plain = tmp_path / "plain.py"
    plain.write_text(steering.read_text().replace("SIM.physics.setupUserPhysics(offload)", ""))
    log, ours = simulate(application, steering, tmp_path)
    plain_log, theirs = simulate(application, plain, tmp_path)
    assert "bunchtrain (cpu) took" in log
    assert "bunchtrain (cpu) took" not in plain_log
    assert len(ours) == EVENTS
    assert sum(event["orphans"] for event in ours) == 0
    for figure in ("energy", "cells"):
        a, b = (mean_of([event[figure] for event in events]) for events in (ours, theirs))
        print(figure, a, b)
        assert abs(a.value - b.value) < 3.5 * math.hypot(a.error, b.error) < 0.2 * b.value


def test_a_tracker_action_makes_a_hit_in_each_layer(
    application: Application, root: Path, tmp_path: Path
) -> None:
    """With nearly all of SiD offloaded, and so with the edges of its field."""
    steering = tmp_path / "world.py"
    example = (root / "examples" / "dd4hep" / "steering.py").read_text()
    steering.write_text(
        example.replace('["EcalBarrel", "EcalEndcap"]', '["DefaultRegionForTheWorld"], "field_cells": 1024')
    )
    _, events = simulate(application, steering, tmp_path, "--action.tracker", "Geant4TrackerCombineAction")
    assert statistics.median(event["vertex_hits"] for event in events) == 5
