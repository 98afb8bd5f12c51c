"""LEP's measurements and the script that scores a YODA file against them."""

import csv
import math
import runpy
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .runner import BenchmarkError, execute


@dataclass(frozen=True)
class MeasuredBin:
    path: str
    low: float
    high: float
    value: float
    pdg_ids: str


class LepReference:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scorer: dict[str, Any] = runpy.run_path(str(folder / "score.py"))
        self.tables = {
            Path(entry["file"]).stem: list(self.bins_of(entry)) for entry in self.rows("index.csv")
        }

    def rows(self, name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((self.folder / name).read_text().splitlines()))

    def bins_of(self, entry: dict[str, str]) -> Iterator[MeasuredBin]:
        for row in self.rows(entry["file"]):
            low, high, value = (float(row[column]) for column in ("low", "high", "value"))
            yield MeasuredBin(row.get("path", entry["path"]), low, high, value, row.get("pdg_ids", ""))

    @property
    def bins(self) -> list[MeasuredBin]:
        return [each for table in self.tables.values() for each in table]

    @property
    def analyses(self) -> list[str]:
        return sorted({each.path.split("/")[1] for each in self.bins})

    def chi2(self, yoda: Path) -> dict[str, float]:
        """For each observable, and their `median` and `mean`."""
        output = execute([sys.executable, self.folder / "score.py", yoda, self.folder, "--csv"]).output
        return {row["observable"]: float(row["chi2_per_bin"]) for row in csv.DictReader(output.splitlines())}

    def predicted(self, yoda: Path, bins: list[MeasuredBin], variation: str = "") -> list[float]:
        blocks = self.scorer["read_blocks"](yoda)
        suffix = f"[{variation}]" if variation else ""
        try:
            return [self.scorer["predicted_bin"](blocks, b.path + suffix, b.low, b.high).value for b in bins]
        except self.scorer["Unscorable"] as error:
            raise BenchmarkError(f"{yoda}: {error}") from error

    def differing_bins(self, one: Path, other: Path, variation: str = "") -> int:
        """Rivet prints seven digits."""
        pairs = zip(*(self.predicted(yoda, self.bins, variation) for yoda in (one, other)), strict=True)
        return sum(not math.isclose(a, b, rel_tol=2e-6, abs_tol=1e-12) for a, b in pairs)
