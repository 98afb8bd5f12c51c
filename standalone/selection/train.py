"""Trains the boosted trees of TrackSelector on tracks with labels. See docs/selection.md."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingClassifier

FORMAT = 1
MAX_DEPTH = 8
HELD_OUT_EVERY = 5  # one event in so many judges the model instead of training it

Node = float | list[str | float | int]


class InputError(Exception):
    """The tracks cannot be trained on."""


@dataclass(frozen=True)
class LabelledTracks:
    features: dict[str, NDArray[np.float32]]
    real: NDArray[np.bool_]
    event: NDArray[np.int64]

    def table(self, names: Sequence[str]) -> NDArray[np.float32]:
        return np.column_stack([self.features[name] for name in names])


def products_of(file: Any, type_name: str) -> list[Any]:
    return [group for group in file["products"].values() if group.attrs["type"] == type_name.encode()]


def labels_for(features: Any, file: Any) -> Any:
    """Those of the module SELECTOR_truth, or the file's only ones."""
    name = Path(features.name).stem + "_truth.track_truth"
    labels = products_of(file, "TrackTruth")
    if name in file["products"]:
        labels = [file["products"][name]]
    if len(labels) != 1 or not np.array_equal(labels[0]["offsets"], features["offsets"]):
        raise InputError(f"no labels fit {features.name}; store those of the selector's input as {name}")
    return labels[0]


def read_tracks(path: Path) -> list[LabelledTracks]:
    """One set for each selector whose features are in the file."""
    try:
        with h5py.File(path) as file:
            if "products" not in file or not products_of(file, "TrackFeatures"):
                raise InputError("there are no TrackFeatures; set write_features on a TrackSelector")
            return [
                LabelledTracks(
                    {name: column[()] for name, column in group.items() if name not in ("offsets", "score")},
                    labels_for(group, file)["particle"][()] >= 0,
                    np.repeat(np.arange(len(file["event_numbers"])), np.diff(group["offsets"])),
                )
                for group in products_of(file, "TrackFeatures")
            ]
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from error


def join(parts: Sequence[LabelledTracks]) -> LabelledTracks:
    return LabelledTracks(
        {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features},
        np.concatenate([part.real for part in parts]),
        np.concatenate([part.event for part in parts]),
    )


def train(table: NDArray[np.float32], real: NDArray[np.bool_], trees: int, depth: int, seed: int = 1) -> Any:
    if real.all() or not real.any():
        raise InputError(f"training needs real and fake tracks, but {real.sum()} of {len(real)} are real")
    return GradientBoostingClassifier(
        n_estimators=trees,
        max_depth=depth,
        learning_rate=0.15,
        min_samples_leaf=40,
        subsample=0.5,
        max_features=0.4,
        init="zero",
        random_state=seed,
    ).fit(table, real)


def short(value: np.float32) -> float:
    """The shortest decimal that reads back as this single-precision number."""
    return float(str(value))


def rounded_down(threshold: float) -> np.float32:
    """scikit-learn compares floats with a double. The float at or below it splits them alike."""
    nearest = np.float32(threshold)
    return nearest if float(nearest) <= threshold else np.nextafter(nearest, np.float32(-np.inf))


def nodes_of(tree: Any, names: Sequence[str], scale: float) -> list[Node]:
    return [
        short(np.float32(scale * value))
        if below < 0
        else [names[feature], short(rounded_down(threshold)), int(below), int(above)]
        for feature, threshold, below, above, value in zip(
            tree.feature,
            tree.threshold,
            tree.children_left,
            tree.children_right,
            tree.value.ravel(),
            strict=True,
        )
    ]


def model_text(model: Any, names: Sequence[str], about: str) -> str:
    """One tree to a line."""
    trees = ",\n".join(
        "    " + json.dumps(nodes_of(stage.tree_, names, model.learning_rate), separators=(",", ":"))
        for stage in model.estimators_.ravel()
    )
    head = f'  "format": {FORMAT},\n  "about": {json.dumps(about)},\n  "bias": 0,\n'
    return f'{{\n{head}  "trees": [\n{trees}\n  ]\n}}\n'


def print_working_points(scores: NDArray[np.float64], real: NDArray[np.bool_]) -> None:
    print(f"{len(real)} tracks of held-out events, {np.mean(~real):.2%} fake")
    print("threshold  real tracks kept  fakes among those kept")
    for threshold in range(-3, 4):
        kept = scores >= threshold
        efficiency = int(np.sum(kept & real)) / max(int(np.sum(real)), 1)
        fakes = int(np.sum(kept & ~real)) / max(int(np.sum(kept)), 1)
        print(f"{threshold:>9}  {efficiency:>16.2%}  {fakes:>22.2%}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m standalone.selection.train", description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="HDF5 files with TrackFeatures and TrackTruth")
    parser.add_argument("--out", type=Path, required=True, help="the model file to write")
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--depth", type=int, default=4, choices=range(1, MAX_DEPTH + 1))
    parser.add_argument("--without", nargs="+", default=[], metavar="FEATURE", help="features to leave out")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--about", default="", help="what the model is for; stored in its file")
    arguments = parser.parse_args()
    if arguments.trees < 1 or arguments.seed < 0:
        parser.error("--trees must be positive, and --seed not negative")
    return arguments


def run(arguments: argparse.Namespace) -> None:
    tracks = join([part for path in arguments.files for part in read_tracks(path)])
    names = sorted(set(tracks.features) - set(arguments.without))
    if not names or not set(arguments.without) <= set(tracks.features):
        raise InputError(f"--without takes some of {', '.join(tracks.features)}")
    table = tracks.table(names)
    held_out = tracks.event % HELD_OUT_EVERY == HELD_OUT_EVERY - 1
    model = train(table[~held_out], tracks.real[~held_out], arguments.trees, arguments.depth, arguments.seed)
    arguments.out.write_text(model_text(model, names, arguments.about))
    print(f"{arguments.out}: trained on {np.sum(~held_out)} tracks")
    if held_out.any():
        print_working_points(model.decision_function(table[held_out]), tracks.real[held_out])


def main() -> int:
    try:
        run(parse_arguments())
    except (InputError, OSError) as error:
        print(f"train: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
