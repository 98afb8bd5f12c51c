"""Collider events in batches, from the hard process to tracks and calorimeter hits. See docs/python.md."""

from _bunchtrain import Error, EventError, InputError
from _bunchtrain import version as _version
from bunchtrain._job import Job, merge
from bunchtrain._paths import data_folder, program

__version__ = _version()

__all__ = ["Error", "EventError", "InputError", "Job", "data_folder", "merge", "program"]
