"""Reads the code on the manual's pages, and runs their commands."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path


def code_in(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def follow(page: Path, folder: Path, smaller: Mapping[str, str] | None = None, **variables: str) -> str:
    """Runs the page's commands in one shell, and returns what they print. What `make` would build is there.

    `smaller` replaces texts in them, to make a job shorter.
    """
    script = re.sub(r"^make .*", "", "".join(code_in(page, "sh")), flags=re.MULTILINE)
    for old, new in (smaller or {}).items():
        assert old in script
        script = script.replace(old, new)
    command = ["bash", "-eu", "-o", "pipefail", "-c", script]
    result = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
