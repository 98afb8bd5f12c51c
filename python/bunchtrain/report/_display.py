"""Draws an event, seen along the beam and from the side."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bunchtrain.report._event import Columns, Event
from bunchtrain.report._style import COLOURS

# More would only blacken the picture.
MOST_TRACKS = 300
MOST_PARTICLES = 2000
MOST_POINTS = 100_000

FINAL = 1
MOST_ETA = 4  # beyond it lie the remnants of protons, which would dwarf all else


def draw_event(event: Event) -> Iterator[tuple[Figure, str]]:
    """Each figure with its caption, the most telling first."""
    if "Hits" in event.products or "CaloHits" in event.products:
        yield _detector_views(event)
    if (particles := event.products.get("Particles")) is not None and particles["px"].size > 1:
        yield _momentum_views(particles, event.names["Particles"])


def _two_views(*labels: str) -> tuple[Figure, Axes, Axes]:
    figure = Figure(figsize=(14, 5.8), layout="constrained")
    front, side = figure.subplots(1, 2, width_ratios=[1, 1.4])
    for axes, x_label, y_label in zip((front, side), labels[::2], labels[1::2], strict=True):
        axes.set_xlabel(x_label)
        axes.set_ylabel(y_label)
        axes.set_aspect("equal", adjustable="datalim")
    return figure, front, side


def _counted(shown: int, total: int, what: str, name: str) -> str:
    return f"{total:,} {what} of {name}" + (f" ({shown:,} drawn)" if shown < total else "")


def _busiest_azimuth(hits: Columns) -> float:
    """From 0 to pi: the axis along which the hits gather, such as that of two jets."""
    doubled = 2 * np.arctan2(hits["y"], hits["x"])
    return float(np.arctan2(np.nansum(np.sin(doubled)), np.nansum(np.cos(doubled))) / 2 % np.pi)


def _projections(points: Columns, rows: Any, up: float | None, one_side: bool = False) -> list[NDArray[Any]]:
    """(x, y), and (z, r) with r positive around the azimuth `up`. Without one, (z, y)."""
    x, y, z = (points[column][rows] for column in "xyz")
    if up is None:
        return [np.c_[x, y], np.c_[z, y]]
    side = x * np.cos(up) + y * np.sin(up)
    return [np.c_[x, y], np.c_[z, np.copysign(np.hypot(x, y), side.mean() if one_side else side)]]


def _detector_views(event: Event) -> tuple[Figure, str]:
    hits = event.products.get("Hits")
    up = None if hits is None else _busiest_azimuth(hits)  # a calorimeter alone need not lie around z
    height = "y [mm]" if up is None else f"r [mm], positive around phi = {up:.1f}"
    figure, *views = _two_views("x [mm]", "y [mm]", "z [mm]", height)
    captions = []
    if hits is not None:
        total = hits["x"].size
        rows = np.random.default_rng(0).permutation(total)[:MOST_POINTS]
        size = np.clip(10_000 / max(total, 1), 0.3, 7)
        for axes, points in zip(views, _projections(hits, rows, up), strict=True):
            axes.scatter(points[:, 0], points[:, 1], size, color="0.55", linewidths=0, rasterized=True)
        captions.append(_counted(rows.size, total, "hits", event.names["Hits"]))
        if event.track_hits:
            captions.append(_draw_tracks(figure, views, event, up))
    if (cells := event.products.get("CaloHits")) is not None:
        captions.append(_draw_cells(figure, views, cells, event.names["CaloHits"], up))
    return figure, "; ".join(captions)


def _helix(tracks: Columns, track: int, hits: Columns, last: int) -> Columns:
    """From the fitted state, bent so as to meet the last hit: that needs no knowledge of the field."""
    x, y, z, phi, cot_theta = (float(tracks[key][track]) for key in ("x", "y", "z", "phi", "cot_theta"))
    chord = complex(hits["x"][last] - x, hits["y"][last] - y)
    half_turn = np.clip(np.angle(chord * np.exp(-1j * phi)), -3, 3)
    share = np.linspace(0, 1, 24)
    path = share * abs(chord) / np.sinc(half_turn / np.pi)
    point = complex(x, y) + path * np.sinc(share * half_turn / np.pi) * np.exp(1j * (phi + share * half_turn))
    return {"x": point.real, "y": point.imag, "z": z + cot_theta * path}


def _draw_tracks(figure: Figure, views: list[Axes], event: Event, up: float | None) -> str:
    hits, tracks = event.products["Hits"], event.products["Tracks"]
    pt = 1 / np.clip(np.abs(np.nan_to_num(tracks["q_over_pt"])), 1e-4, 1e3)
    fitting = [len(rows) > 0 and 0 <= rows[-1] < hits["x"].size for rows in event.track_hits]
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(fitting))[:MOST_TRACKS]
    if chosen.size > 0:
        helices = (_helix(tracks, track, hits, event.track_hits[track][-1]) for track in chosen)
        lines = [_projections(helix, slice(None), up, one_side=True) for helix in helices]
        norm = LogNorm(pt[chosen].min() / 1.1, pt[chosen].max() * 1.1)
        for view, axes in enumerate(views):
            segments = [line[view] for line in lines]
            drawn = LineCollection(segments, array=pt[chosen], cmap="winter_r", norm=norm, lw=0.9)
            axes.add_collection(drawn)
        figure.colorbar(drawn, ax=views[1], label="Track pT [GeV]", pad=0.01, aspect=35)
    return _counted(chosen.size, pt.size, "tracks", event.names["Tracks"])


def _draw_cells(figure: Figure, views: list[Axes], cells: Columns, name: str, up: float | None) -> str:
    energy = cells["energy"]
    lit = np.flatnonzero(np.isfinite(energy) & (energy > 0))
    rows = lit[np.argsort(energy[lit], kind="stable")][-MOST_POINTS:]  # the hottest are drawn last
    if rows.size > 0:
        hottest = energy[rows[-1]]
        norm = LogNorm(max(energy[rows[0]] / 1.1, 1e-4 * hottest), hottest)
        sizes = 2 + 60 * np.sqrt(energy[rows] / hottest)
        for axes, points in zip(views, _projections(cells, rows, up), strict=True):
            drawn = axes.scatter(
                points[:, 0], points[:, 1], sizes, energy[rows], marker="s", cmap="autumn_r", norm=norm, lw=0
            )
            drawn.set_rasterized(True)
        figure.colorbar(drawn, ax=views[1], label="Calorimeter hit [GeV]", pad=0.01, aspect=35)
    return _counted(rows.size, energy.size, "calorimeter hits", name) + f", with {energy[lit].sum():.4g} GeV"


def _momentum_views(particles: Columns, name: str) -> tuple[Figure, str]:
    """Lengths grow as the root of the momentum, so that soft particles show beside hard ones."""
    figure, front, side = _two_views(*(f"p{axis} / sqrt(p) [sqrt(GeV)]" for axis in "xyzy"))
    momenta = np.c_[particles["px"], particles["py"], particles["pz"]]
    final = np.flatnonzero((particles["status"] == FINAL) & np.isfinite(momenta).all(axis=1))
    px, py, pz = momenta[final].T
    forward = np.abs(pz) > np.sinh(MOST_ETA) * np.hypot(px, py)
    has_remnants = not forward.all() and (pz[forward] > 0).any() and (pz[forward] < 0).any()
    rows = np.random.default_rng(0).permutation(final[~forward] if has_remnants else final)[:MOST_PARTICLES]
    tips = momenta[rows] / np.sqrt(np.maximum(np.linalg.norm(momenta[rows], axis=1, keepdims=True), 1e-12))
    code, charged = np.abs(particles["pdg_id"][rows]), particles["charge"][rows] != 0
    kinds = {
        "photons": code == 22,
        "charged leptons": np.isin(code, (11, 13, 15)),
        "neutrinos": np.isin(code, (12, 14, 16)),
        "quarks and gluons": np.isin(code, (1, 2, 3, 4, 5, 6, 21)),
    }
    others = ~np.any(list(kinds.values()), axis=0)
    kinds = {"other charged": others & charged, **kinds, "other neutral": others & ~charged}
    for colour, (kind, chosen) in zip(COLOURS, kinds.items(), strict=False):
        if chosen.any():
            for axes, plane in ((front, [0, 1]), (side, [2, 1])):
                lines = [((0, 0), tip) for tip in tips[chosen][:, plane]]
                width = 1.2 if rows.size < 300 else 0.3
                axes.add_collection(LineCollection(lines, color=colour, lw=width, rasterized=width < 1))
                axes.autoscale_view()
            side.plot([], [], color=colour, label=kind)
    if rows.size > 0:
        side.legend(loc="upper left", bbox_to_anchor=(1, 1))
    caption = _counted(rows.size, final.size, "final particles", name)
    return figure, caption + (f", within |eta| = {MOST_ETA}" if has_remnants else "")
