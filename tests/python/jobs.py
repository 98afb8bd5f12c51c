"""Small jobs for the tests of the Python package."""

import subprocess
import sys
import textwrap
from typing import Any

from bunchtrain import Job

TIMEOUT = 300  # seconds; it only ends a hang
ENDLESS = 10**12


def tracking(**keys: Any) -> Job:
    job = Job("toy_tracking.json", settings={"modules.gun.multiplicity": 30}, events=11, digest=True)
    return job.replace(**keys)


def gun(**keys: Any) -> Job:
    job = Job({"events": 20, "batch_size": 6, "modules": {"gun": {"type": "ParticleGun", "multiplicity": 3}}})
    return job.replace(**keys)


def run_script(script: str, *arguments: object) -> str:
    """In a new interpreter, which has to end well and in silence."""
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout
