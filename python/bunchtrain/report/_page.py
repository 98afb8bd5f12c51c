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
MOST_AT_A_GLANCE = 6
NOTABLE_SHARE = 0.001
NO_EVENT = "There is no event to show. Run the job with --overlay display.json to see its first one here."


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
    yield from _plot_sections(folders, runs)
    if jobs:
        timing = _figure(draw_timing(runs), "CPU time of all threads, and its share", "medium")
        yield "Time per module", timing
    others = dict.fromkeys(label for run in jobs for label in run.modules if label not in folders)
    if tables := joined(_tables.results(jobs, label) for label in others):
        yield "Other results" if folders else "Results", tag("div", tables, class_="tables")
    if jobs:
        yield "Configuration", joined(_tables.configuration(jobs))


def _figure(figure: Figure, caption: str, size: str, *notes: str) -> Markup:
    image = tag("img", src=data_url(figure), alt=caption)
    return tag("figure", image, tag("figcaption", caption, *(tag("small", n) for n in notes)), class_=size)


def _displays(runs: list[Run], number: int | None) -> Iterator[Markup]:
    for run in runs:
        if run.events_file and (event := read_event(run.events_file, number, list(run.modules))):
            for place, (figure, caption) in enumerate(draw_event(event)):
                shown = _figure(figure, f"{run.label}, event {event.number}: {caption}", "wide")
                yield folded("The momenta of its particles", shown) if place > 0 else shown


def _plot_sections(folders: dict[str, list[Plot]], runs: list[Run]) -> Iterator[tuple[str, Markup]]:
    """Those of modules, then those of published analyses. If there are several, their first plots lead."""
    labels = [run.label for run in runs]
    names = sorted(folders, key=lambda name: not any(name in run.modules for run in runs))
    drawn = {name: [(p, _plot_figure(p, labels)) for p in folders[name] if not p.is_empty] for name in names}
    shapes = ([figure for plot, figure in pairs if plot.is_shape] for pairs in drawn.values())
    firsts = [figures[0] for figures in shapes if figures][:MOST_AT_A_GLANCE]
    if len(firsts) > 1:
        yield "At a glance", tag("div", *firsts, class_="plots")
    for name, pairs in drawn.items():
        groups = {"": [_tables.results([run for run in runs if run.modules], name)]}
        for plot, figure in pairs:
            groups.setdefault(plot.subfolder, []).append(figure)
        parts = []
        for subfolder, figures in groups.items():
            parts += [tag("h3", subfolder)] if subfolder else []
            parts.append(tag("div", *figures, class_="plots"))
        if empty := [plot.path for plot in folders[name] if plot.is_empty]:
            parts.append(folded(f"{len(empty)} without entries", tag("p", ", ".join(empty))))
        yield name, joined(parts)


def _plot_figure(plot: Plot, labels: list[str]) -> Markup:
    return _figure(
        draw_plot(plot, labels), plot.title, "wide" if plot.rows else "small", *_notes(plot, labels)
    )


def _notes(plot: Plot, labels: list[str]) -> Iterator[str]:
    yield plot.path
    if plot.credit:
        yield f"Data: {plot.credit}"
    for number, share in plot.outside.items():
        if share >= NOTABLE_SHARE:
            yield f"{labels[number]}: {share:.1%} lie outside the bins"
