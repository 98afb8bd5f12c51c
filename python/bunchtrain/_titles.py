"""What a histogram's title says about its axes."""

import re


def axis_labels(title: str, counted: bool) -> tuple[str, str]:
    """Those of y and x. Titles read "Y against X", "Y by X" for an estimate, or just "X"."""
    pattern = "(.+?) against (.+)" if counted else "(.+?) (?:against|by) (.+)"
    match = re.fullmatch(pattern, title, re.DOTALL)  # else a line break makes the search quadratic
    return (match[1], match[2]) if match else ("", title)
