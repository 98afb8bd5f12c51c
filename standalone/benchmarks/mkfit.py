"""Runs the peer, standalone mkFit. docs/benchmarks.md says what it must print."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

from .runner import BenchmarkError, Times, execute

EVENT_LINE = re.compile(r"^peer_event seeds=(\d+) search_s=(\S+) build_s=(\S+) fit_s=(\S+)", re.MULTILINE)
TOY_GEOMETRY = "CylCowWLids"
CMS_GEOMETRY = "CMS-2017"


def events_in(file: Path) -> int:
    with file.open("rb") as stream:
        header = stream.read(32).ljust(32, b"\0")
    magic, *_, events, _ = struct.unpack("<8i", header)
    if magic != 0xBEEF or events < 1:
        raise BenchmarkError(f"{file} is not an mkFit event file with events")
    return int(events)


@dataclass(frozen=True)
class MkFit:
    program: Path
    events: Path
    best_hit: bool = False
    geometry: str = TOY_GEOMETRY

    def command(self, *input_options: str) -> list[str | Path]:
        source: list[str | Path] = ["--geom", self.geometry, "--input-file", self.events, *input_options]
        search = ["--seed-input", "cmssw", "--build-bh" if self.best_hit else "--build-ce", "--backward-fit"]
        return [self.program, *source, *search, "--num-thr", "1", "--silent"]

    def times(self, passes: int) -> Times:
        """Microseconds per seed. Each event's fastest pass counts, so warming up does not."""
        count = events_in(self.events)
        output = execute(self.command("--loop-over-file", "--num-events", str(passes * count))).output
        rows = [[float(figure) for figure in row] for row in EVENT_LINE.findall(output)]
        if len(rows) != passes * count:
            raise BenchmarkError(
                f"{self.program} printed {len(rows)} peer_event lines for {passes * count} events"
            )
        seeds, *seconds = (
            sum(min(row[column] for row in rows[event::count]) for event in range(count))
            for column in range(4)
        )
        steps = zip(("search", "build", "fit"), seconds, strict=True)
        return {"seeds": seeds, **{step: 1e6 * time / seeds for step, time in steps}}

    def write_tracks(self, csv: Path) -> None:
        execute(self.command(), {"MKFIT_TRACKS_CSV": str(csv)})
