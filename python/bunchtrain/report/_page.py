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
    body = tag("body", tag("nav", *links), tag("main", tag("h1", title), *_tables.alerts(runs), *content))
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def _sections(runs: list[Run], data: dict[str, Histogram], event: int | None) -> Iterator[tuple[str, Markup]]:
    jobs = [run for run in runs if run.modules]
    if jobs:
        yield "Summary", tag("div", _tables.overview(jobs), *_tables.results(jobs), class_="tables")
        yield "Event display", joined(_displays(jobs, event)) or tag("p", NO_EVENT)
    for folder, plots in plots_by_folder(runs, data).items():
        kind = next((run.modules[folder]["type"] for run in jobs if folder in run.modules), None)
        yield f"{folder} ({kind})" if kind else folder, joined(_plots(plots, [run.label for run in runs]))
    if jobs:
        yield (
            "Time per module",
            _figure(draw_timing(runs), "CPU time of all threads, and its share", "medium"),
        )
        yield "Configuration", joined(_tables.configuration(jobs))


def _figure(figure: Figure, caption: str, size: str, *notes: str) -> Markup:
    image = tag("img", src=data_url(figure), alt=caption)
    return tag("figure", image, tag("figcaption", caption, *(tag("small", n) for n in notes)), class_=size)


def _displays(runs: list[Run], number: int | None) -> Iterator[Markup]:
    for run in runs:
        if run.events_file and (event := read_event(run.events_file, number, list(run.modules))):
            for figure, caption in draw_event(event):
                yield _figure(figure, f"{run.label}, event {event.number}: {caption}", "wide")


def _plots(plots: list[Plot], labels: list[str]) -> Iterator[Markup]:
    figures = []
    for plot in plots:
        if not plot.is_empty:
            notes = [plot.path, *([f"Data: {plot.credit}"] if plot.credit else [])]
            figures.append(
                _figure(draw_plot(plot, labels), plot.title, "wide" if plot.rows else "small", *notes)
            )
    yield tag("div", *figures, class_="plots")
    if empty := [plot.path for plot in plots if plot.is_empty]:
        yield folded(f"{len(empty)} without entries", tag("p", ", ".join(empty)))
