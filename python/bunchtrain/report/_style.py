"""How figures look, and how they get into the page."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
import mplhep
from matplotlib.figure import Figure

# Petroff's ten colours, which colour-blind readers can tell apart (arXiv:2107.02270).
COLOURS = matplotlib.color_sequences["petroff10"]
DATA_BAND = "0.87"
LONGEST_TEXT = 60

_SMALL_FIGURES = {
    "font.size": 11,
    "font.family": ["TeX Gyre Heros", "DejaVu Sans"],
    "axes.linewidth": 0.9,
    "axes.formatter.useoffset": False,
    "xtick.major.size": 6,
    "ytick.major.size": 6,
    "xtick.minor.size": 3,
    "ytick.minor.size": 3,
    "xtick.major.pad": 4,
    "lines.linewidth": 1.3,
    "svg.hashsalt": "bunchtrain",  # the same runs give the same page
}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.style.context(["default", mplhep.style.ROOT, _SMALL_FIGURES]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the captions show such letters
        yield


def plain(text: str) -> str:
    """Text that matplotlib draws as it stands, and not as a formula."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    text = text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 3] + "..."
    return text.replace("$", r"\$")


def data_url(figure: Figure) -> str:
    """As an image, an SVG shares no names with the page and can run no script."""
    buffer = io.BytesIO()
    metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(buffer, format="svg", dpi=170, metadata=metadata)
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()
