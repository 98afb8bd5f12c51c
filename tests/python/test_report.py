"""The page is read back with an HTML parser, and its plots through the figures that went into it."""

import base64
import json
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, cast
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from bunchtrain import InputError, Job, report, yoda
from bunchtrain.report import _page
from bunchtrain.report._curves import plots_by_folder
from bunchtrain.report._display import draw_event
from bunchtrain.report._event import read_event
from bunchtrain.report._runs import Run, read_runs
from bunchtrain.report._spectra import draw_plot
from bunchtrain.report._tables import results
from bunchtrain.report._timing import draw_timing
from tests.standalone.program import Output, Program

PAGE_TAGS = {"html", "head", "meta", "title", "style", "body", "nav", "a", "main", "section", "p", "div"}
PAGE_TAGS |= {"h1", "h2", "h3", "table", "thead", "tbody", "tr", "th", "td", "details", "summary", "pre"}
PAGE_TAGS |= {"figure", "img", "figcaption", "small"}
AWKWARD = "</title><b class=\"x\">&amp; $\\frac{$ 'q' _u é"


class Page(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.tags: list[tuple[str, dict[str, Any]]] = []
        self.texts: list[str] = []
        self.feed(file.read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)

    @property
    def images(self) -> dict[str, str]:
        return {keys["alt"]: keys["src"] for tag, keys in self.tags if tag == "img"}


def histogram(path: str, title: str, counts: list[float], overflow: float = 0) -> str:
    rows = "".join(f"{count} {count} 0 0 0\n" for count in [0, *counts, overflow])
    head = f"Title: {json.dumps(title)}\n---\nEdges(A1): {list(range(len(counts) + 1))}"
    return f"BEGIN YODA_HISTO1D_V3 {path}\n{head}\n{rows}END YODA_HISTO1D_V3\n"


def saved(file: Path, *objects: str) -> Path:
    file.write_text("".join(objects))
    return file


def drawn(path: str, *paths: Path) -> Figure:
    runs = read_runs(list(paths), None)
    plots = [plot for plots in plots_by_folder(runs, runs[0].data).values() for plot in plots]
    return draw_plot(next(plot for plot in plots if plot.path == path), [run.label for run in runs])


def steps(axes: Any) -> list[Any]:
    return [patch.get_data().values for patch in axes.patches if hasattr(patch, "get_data")]


@pytest.fixture(scope="module")
def tracking(tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("tracking")
    Job("toy_tracking.json", ["display.json"], {"modules.gun.multiplicity": 200}, events=5).run(out)
    return out


@pytest.fixture(scope="module")
def showers(tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("showers")
    Job("calorimeter.json", ["display.json"], {"modules.gun.energy": 1}, events=10).run(out)
    return out


@pytest.fixture
def bare(tmp_path: Path) -> Path:
    """A finished job without a histogram."""
    Job({"events": 3, "modules": {"gun": {"type": "ParticleGun"}}}).run(tmp_path / "bare")
    return tmp_path / "bare"


def test_the_command_writes_one_page_that_needs_no_other_file(build: Path, showers: Path) -> None:
    program = Program(build / "bin" / "bunchtrain", showers)
    assert "report.html" in program.succeed("report", showers, "--title", "Lead and argon")
    page = Page(showers / "report.html")
    assert {"Lead and argon", "Event display", "Time per module", "Configuration"} <= set(page.texts)
    assert "Mean deposit [GeV] by depth [mm]" in page.images
    assert any("calorimeter hits" in caption for caption in page.images)
    assert f"{Output(showers).results('transport')['visible_gev']:.5g}" in page.texts
    assert json.loads((showers / "config.json").read_text()) == json.loads(page.texts[-2])

    assert {tag for tag, _ in page.tags} <= PAGE_TAGS
    anchors = {f"#{keys['id']}" for _, keys in page.tags if "id" in keys}
    assert {keys["href"] for _, keys in page.tags if "href" in keys} == anchors
    for source in page.images.values():
        svg = ElementTree.fromstring(base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")))
        assert svg.tag.endswith("svg")
    assert "summary.json is missing" in program.refuse("report", showers.parent)


def test_a_shower_s_profile_has_its_values_and_axes(showers: Path) -> None:
    (axes,) = drawn("/transport/depth", showers).axes
    np.testing.assert_equal(steps(axes), [yoda.read(showers)["/transport/depth"].values()])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("depth [mm]", "Mean deposit [GeV]")


def test_lep_s_spectra_stand_beside_the_data_with_their_ratio(tmp_path: Path) -> None:
    Job("lep.json", events=2000).run(tmp_path)
    thrust = "/ALEPH_2004_I636645/d54-x01-y01"
    objects = yoda.read(tmp_path)
    ours, data = objects[thrust].values(), objects[f"/REF{thrust}"].values()
    main, ratio = drawn(thrust, tmp_path).axes
    np.testing.assert_equal(np.asarray(main.lines[0].get_ydata(), float), data)
    np.testing.assert_allclose(steps(ratio), [ours / data])
    assert (main.get_yscale(), ratio.get_ylabel()) == ("log", "Ratio to data")

    yields = drawn("/PDG_HADRON_MULTIPLICITIES", tmp_path).axes[1]
    assert {"pi+", "K+", "Lambda"} <= {label.get_text() for label in yields.get_xticklabels()}


def test_efficiencies_and_pulls_show_the_validator_s_figures(tracking: Path) -> None:
    (axes,) = drawn("/validation/efficiency_eta", tracking).axes
    expected = yoda.read(tracking)["/validation/efficiency_eta"].values()
    np.testing.assert_equal(np.asarray(axes.lines[0].get_ydata(), float), expected)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("eta", "Efficiency")

    legend = drawn("/validation/barrel/pull_phi", tracking).axes[0].get_legend()
    assert legend is not None
    ours, gaussian = (text.get_text() for text in legend.get_texts())
    assert gaussian == "Unit Gaussian"
    assert float(ours.rpartition("width ")[2]) == pytest.approx(1, abs=0.1)  # 4 errors of 1,000 tracks


def test_each_displayed_track_passes_through_its_hits(tracking: Path) -> None:
    stored = Output(tracking).datasets()
    assert list(stored["event_numbers"]) == [0]
    event = read_event(tracking / "events.h5", None, list(Output(tracking).summary["modules"]))
    assert event is not None
    figure, caption = next(draw_event(event))
    x, y, z = (stored[f"products/hits.hits/{axis}"] for axis in "xyz")
    lists = np.split(*(stored[f"products/tracking.tracks/hits/{name}"] for name in ("hit", "offsets")))[1:-1]
    assert f"{len(lists)} tracks of tracking.tracks" in caption

    front, side = (cast(Any, axes.collections[1]).get_segments() for axes in figure.axes[:2])
    by_last_hit = {rows[-1]: rows for rows in lists}
    assert len(front) == len(lists) > 150
    for across, along in zip(front, side, strict=True):
        rows = by_last_hit[np.hypot(x - across[-1, 0], y - across[-1, 1]).argmin()]
        radii = np.hypot(x[rows], y[rows]), np.abs(along[:, 1])
        for hit, line in ((x, across[:, 0]), (y, across[:, 1]), (z, along[:, 0])):
            np.testing.assert_allclose(np.interp(*radii, line), hit[rows], atol=6)  # mm; z is known to 1


def test_a_later_event_is_found_by_its_number(tmp_path: Path) -> None:
    job = Job({"modules": {"gun": {"type": "ParticleGun"}}}, ["hdf5.json"], events=4, first_event=10)
    job.run(tmp_path)
    event = read_event(tmp_path / "events.h5", 12, ["gun"])
    assert event is not None
    stored = Output(tmp_path).datasets()
    first, end = stored["products/gun.particles/offsets"][2:4]
    np.testing.assert_equal(event.products["Particles"]["px"], stored["products/gun.particles/px"][first:end])
    with pytest.raises(InputError, match="does not hold event 9"):
        report.write(tmp_path, event=9)


def test_the_display_has_the_collisions_particles_and_not_the_calorimeters(tmp_path: Path) -> None:
    summary = Job("full_chain.json", "display.json", events=1).run(tmp_path)
    event = read_event(tmp_path / "events.h5", None, list(summary["modules"]))
    assert event is not None
    assert event.names["Particles"] == "collisions.particles"


def test_a_proton_collision_shows_without_its_remnants_and_with_labelled_axes(tmp_path: Path) -> None:
    summary = Job("pp_z.json", "display.json", events=50).run(tmp_path)
    event = read_event(tmp_path / "events.h5", None, list(summary["modules"]))
    assert event is not None
    [(figure, caption)] = draw_event(event)
    assert caption.endswith("within |eta| = 4")
    assert figure.axes[1].dataLim.width < np.ptp(np.sqrt(np.abs(event.products["Particles"]["pz"])))
    assert drawn("/analysis/z_mass", tmp_path).axes[0].get_ylabel() == "1/N dN/dx"
    assert "<td>[0, 2, " in results(read_runs([tmp_path], None), "analysis")


def test_runs_overlay_with_their_ratio_to_the_first(tmp_path: Path) -> None:
    one = saved(tmp_path / "one.yoda", histogram("/m/h", "x", [4, 8, 0]))
    two = saved(tmp_path / "two.yoda", histogram("/m/h", "x", [2, 16, 1]))
    main, ratio = drawn("/m/h", one, two).axes
    np.testing.assert_equal(steps(main), [[4, 8, 0], [2, 16, 1]])
    np.testing.assert_equal(steps(ratio), [[0.5, 2, np.nan]])
    assert ratio.get_ylabel() == "Ratio to one"


def test_data_from_a_file_with_a_further_bin_give_a_ratio_in_the_others(tmp_path: Path) -> None:
    ours = saved(tmp_path / "ours.yoda", histogram("/A/h", "x", [4, 8]))
    data = saved(tmp_path / "data.yoda", histogram("/REF/A/h", "Somebody", [2, 16, 1]))
    assert "Data: Somebody" in Page(report.write(ours, tmp_path / "page.html", data=data)).texts
    both = saved(tmp_path / "both.yoda", ours.read_text(), data.read_text())
    np.testing.assert_equal(steps(drawn("/A/h", both).axes[1]), [[2, 0.5, np.nan]])


def test_the_first_plot_of_each_section_leads_the_page(tmp_path: Path) -> None:
    objects = (histogram(f"/{name[0]}/{name}", name, [1, 2]) for name in ("a1", "a2", "b1"))
    page = Page(report.write(saved(tmp_path / "a.yoda", *objects), tmp_path / "page.html"))
    assert [keys["alt"] for tag, keys in page.tags if tag == "img"] == ["a1", "b1", "a1", "a2", "b1"]


def test_peaks_are_linear_and_falling_spectra_logarithmic(tmp_path: Path) -> None:
    file = saved(
        tmp_path / "a.yoda",
        histogram("/m/mass", "Mass [GeV]", [1, 3, 900, 2, 1]),
        histogram("/m/pt", "pT [GeV]", [900, 90, 9, 1]),
    )
    assert [drawn(path, file).axes[0].get_yscale() for path in ("/m/mass", "/m/pt")] == ["linear", "log"]


def test_uneven_bins_from_zero_give_a_density_on_a_logarithmic_axis(tmp_path: Path) -> None:
    spectrum = histogram("/m/pt", "pT [GeV]", [8, 36, 90]).replace("[0, 1, 2, 3]", "[0, 2, 20, 200]")
    (axes,) = drawn("/m/pt", saved(tmp_path / "a.yoda", spectrum)).axes
    np.testing.assert_equal(steps(axes), [[4, 2, 0.5]])
    assert (axes.get_xscale(), axes.get_ylabel()) == ("symlog", "Entries / bin width")


@pytest.mark.filterwarnings("error")
def test_odd_histograms_are_drawn_or_listed(tmp_path: Path) -> None:
    file = saved(
        tmp_path / "a.yoda",
        histogram("/m/negative", "negative", [-3, 2, np.nan, np.inf]),
        histogram("/m/spilt", "spilt", [3], overflow=1),
        histogram("/m/empty", "empty", [0, 0]),
        histogram("/REF/m/spilt", "Somebody", [1, 2]),
    )
    page = Page(report.write(file, tmp_path / "page.html"))
    assert list(page.images) == ["negative", "spilt"]
    assert {"/m/empty", "a: 25.0% lie outside the bins", "Data: Somebody"} <= set(page.texts)


def test_labels_and_titles_stay_text(bare: Path) -> None:
    saved(bare / "histograms.yoda", histogram("/<i>/<u>/h", AWKWARD, [1, 2]))
    summary = Output(bare).summary
    module = {"type": AWKWARD, "cpu_s": 1, "results": {AWKWARD: AWKWARD}, "warnings": {AWKWARD: 1}}
    (bare / "summary.json").write_text(json.dumps({**summary, "modules": {AWKWARD: module}}))
    (bare / "config.json").write_text(json.dumps({AWKWARD: "</pre><b>"}))

    page = Page(report.write(bare, title=AWKWARD, labels=[AWKWARD]))
    assert {tag for tag, _ in page.tags} <= PAGE_TAGS
    assert page.texts.count(AWKWARD) == 8  # title, heading, run, caption, and the four cells of the table
    assert {"<i>", "<u>"} <= set(page.texts)
    assert AWKWARD in page.images


def test_the_bars_of_time_fall_and_add_up_to_all_modules() -> None:
    modules = {f"m{number}": {"cpu_s": 2.0 * number} for number in range(20)}
    (axes,) = draw_timing([Run("run", {"events": 2, "modules": modules})]).axes
    rows = [label.get_text() for label in axes.get_yticklabels()]
    assert (rows[0], rows[-2], rows[-1], axes.get_xlabel()) == (
        "m19",
        "m5",
        "5 others",
        "CPU time per event [s]",
    )
    assert [cast(Any, bar).get_width() for bar in axes.patches] == pytest.approx([*range(19, 4, -1), 10])


def test_the_keys_in_which_runs_differ_are_listed(bare: Path, tmp_path: Path) -> None:
    Job(bare / "config.json", settings={"modules.gun.pt_max": 77}).run(tmp_path / "other")
    texts = Page(report.write([bare, tmp_path / "other"])).texts
    start = texts.index("keys that differ")
    assert texts[start + 1 : start + 4] == ["bare", "other", "modules.gun.pt_max"]
    assert (float(texts[start + 5]), texts[start + 6]) == (77, "All keys of bare")
    assert _page.NO_EVENT in texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("summary.json", "{", "summary.json: not the JSON"),
        ("summary.json", '{"format": 2}', "it has format 2"),
        ("summary.json", '{"format": 1, "events": 1, "modules": {"a": 3}}', "modules.a.type is missing"),
        ("config.json", "[]", "expected a JSON object"),
        ("histograms.yoda", "BEGIN YODA_HISTO1D_V3 /a", "histograms.yoda:1: /a has no END"),
        ("events.h5", "text", "events.h5: cannot read an event"),
    ],
)
def test_a_damaged_file_is_named(bare: Path, name: str, content: str, cause: str) -> None:
    (bare / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        report.write(bare)
    assert not (bare / "report.html").exists()


def test_bad_arguments_are_refused(bare: Path, tmp_path: Path) -> None:
    unrelated = saved(tmp_path / "data.yoda", histogram("/REF/other/h", "", [1]))
    cases: dict[str, dict[str, Any]] = {
        "from 1 to 10 runs": {"runs": []},
        "absent.yoda: cannot read": {"runs": tmp_path / "absent.yoda"},
        "as many labels": {"labels": ["a", "b"]},
        "none of its paths": {"data": [unrelated]},
        "no run has an events.h5": {"event": 0},
        "cannot write": {"out": tmp_path},
        "is an input": {"runs": unrelated, "out": unrelated},
    }
    for cause, arguments in cases.items():
        with pytest.raises(InputError, match=cause):
            report.write(**{"runs": bare, **arguments})
