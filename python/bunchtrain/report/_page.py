"""Puts the page together."""

from collections.abc import Iterator
from importlib import resources

from matplotlib.figure import Figure

from bunchtrain.report import _tables
from bunchtrain.report._curves import Plot, plots_by_folder
from bunchtrain.report._display import draw_event
from bunchtrain.report._event import read_event
from bunchtrain.report._html import Markup, folded, joined, tag
from bunchtrain.report._runs import Histogram, Run
from bunchtrain.report._spectra import draw_plot
from bunchtrain.report._style import data_url, style
from bunchtrain.report._timing import draw_timing

# The page loads nothing and runs nothing.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
NOTABLE_SHARE = 0.001
NO_EVENT = "No event is stored. Run the job with --overlay display.json to see its first one here."


def page(title: str, runs: list[Run], data: dict[str, Histogram], event: int | None) -> str:
    with style():
        sections = list(_sections(runs, data, event))
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": POLICY}),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(resources.files(__package__).joinpath("page.css").read_text())),
    )
    links = (tag("a", name, href=f"#section-{number}") for number, (name, _) in enumerate(sections))
    content = (
        tag("section", tag("h2", name), body, id=f"section-{number}")
        for number, (name, body) in enumerate(sections)
    )
    jobs = [run for run in runs if run.modules]
    top = [tag("h1", title), *([_tables.overview(jobs)] if jobs else []), *_tables.alerts(jobs)]
    body = tag("body", tag("nav", *links), tag("main", *top, *content))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _sections(runs: list[Run], data: dict[str, Histogram], event: int | None) -> Iterator[tuple[str, Markup]]:
    jobs = [run for run in runs if run.modules]
    if jobs:
        yield "Event display", joined(_displays(jobs, event)) or tag("p", NO_EVENT)
    folders = plots_by_folder(runs, data)
    # Comparisons with data lead, and a module's few headline plots come before another's dozens of checks.
    for folder, plots in sorted(folders.items(), key=lambda item: _rank(item[1])):
        yield folder, joined(_plots(plots, [run.label for run in runs], _tables.results(jobs, folder)))
    others = dict.fromkeys(label for run in jobs for label in run.modules if label not in folders)
    if tables := joined(_tables.results(jobs, label) for label in others):
        yield "Other results" if folders else "Results", tag("div", tables, class_="tables")
    if jobs:
        timing = _figure(draw_timing(runs), "CPU time of all threads, and its share", "medium")
        yield "Time per module", timing
        yield "Configuration", joined(_tables.configuration(jobs))


def _rank(plots: list[Plot]) -> tuple[int, int]:
    return (0, 0) if any(plot.data for plot in plots) else (1, len(plots))


def _figure(figure: Figure, caption: str, size: str, *notes: str) -> Markup:
    image = tag("img", src=data_url(figure), alt=caption)
    return tag("figure", image, tag("figcaption", caption, *(tag("small", n) for n in notes)), class_=size)


def _displays(runs: list[Run], number: int | None) -> Iterator[Markup]:
    for run in runs:
        if run.events_file and (event := read_event(run.events_file, number, list(run.modules))):
            for figure, caption in draw_event(event):
                yield _figure(figure, f"{run.label}, event {event.number}: {caption}", "wide")


def _plots(plots: list[Plot], labels: list[str], results: Markup) -> Iterator[Markup]:
    groups = {"": [results]}
    for plot in plots:
        if not plot.is_empty:
            size = "wide" if plot.rows else "small"
            figure = _figure(draw_plot(plot, labels), plot.title, size, *_notes(plot, labels))
            groups.setdefault(plot.subfolder, []).append(figure)
    for subfolder, figures in groups.items():
        if subfolder:
            yield tag("h3", subfolder)
        yield tag("div", *figures, class_="plots")
    if empty := [plot.path for plot in plots if plot.is_empty]:
        yield folded(f"{len(empty)} without entries", tag("p", ", ".join(empty)))


def _notes(plot: Plot, labels: list[str]) -> Iterator[str]:
    yield plot.path
    if plot.credit:
        yield f"Data: {plot.credit}"
    for number, share in plot.outside.items():
        if share >= NOTABLE_SHARE:
            yield f"{labels[number]}: {share:.1%} lie outside the bins"
