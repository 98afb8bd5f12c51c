"""HTML in which text stays text: whatever is not Markup is escaped."""

import html
from collections.abc import Iterable


class Markup(str):
    __slots__ = ()


def joined(parts: Iterable[str]) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else html.escape(part) for part in parts))


def tag(name: str, /, *children: str, **attributes: str) -> Markup:
    """A trailing _ is dropped from an attribute's name, as in `class_`."""
    given = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{given}>" + ("" if name in ("img", "meta") else f"{joined(children)}</{name}>"))


def table(heading: Iterable[str], rows: Iterable[Iterable[str]]) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in heading)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body), class_="table")


def folded(summary: str, *children: str) -> Markup:
    return tag("details", tag("summary", summary), *children)
