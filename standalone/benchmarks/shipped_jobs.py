"""The jobs in configs/, each with the events that it needs to read."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
JOBS = [*sorted(file.name for file in CONFIGS.glob("*.json")), "chain/calibration.json"]


@dataclass(frozen=True)
class Input:
    """The module `source` reads the `file` of the job `maker`. Such a job has no size of its own."""

    source: str
    maker: str
    writer: dict[str, Any]
    file: str
    usual_events: int

    def making(self, events: int) -> list[str]:
        """The program's arguments."""
        overlay = {"events": events, "modules": {"writer": self.writer}}
        return ["run", self.maker, "--overlay", json.dumps(overlay)]

    def reading(self, folder: Path) -> list[str]:
        return ["--overlay", json.dumps({"modules": {self.source: {"file": str(folder / self.file)}}})]


INPUTS = {
    "analyse_hepmc3.json": Input(
        "source", "lep.json", {"type": "HepMC3Writer", "input": "decays"}, "events.hepmc3", 5000
    ),
    "detector_chain.json": Input(
        "source", "lep.json", {"type": "Hdf5Writer", "products": ["decays", "hard.info"]}, "events.h5", 600
    ),
    "read_lhe.json": Input("hard", "pp_partons.json", {"type": "LheWriter"}, "events.lhe", 50_000),
    "read_lheh5.json": Input("hard", "pp_partons.json", {"type": "Lheh5Writer"}, "events.lheh5", 50_000),
}
