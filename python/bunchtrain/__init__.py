"""Collider events in batches, from the hard process to tracks and calorimeter hits. See docs/python.md."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType
from typing import TYPE_CHECKING as _TYPE_CHECKING

from _bunchtrain import version as _version
from bunchtrain._distribute import distribute
from bunchtrain._errors import Error, EventError, InputError, JobWarning
from bunchtrain._integrand import Integrand, Points
from bunchtrain._job import Job, merge
from bunchtrain._modules import Analyser, Arrays, Filter
from bunchtrain._paths import data_folder, program
from bunchtrain._products import Batch, Product
from bunchtrain._root import write_root
from bunchtrain._run import Batches
from bunchtrain._tune import Trial, Tuning, tune

__version__ = _version()

__all__ = [
    "Analyser",
    "Arrays",
    "Batch",
    "Batches",
    "Error",
    "EventError",
    "Filter",
    "InputError",
    "Integrand",
    "Job",
    "JobWarning",
    "Points",
    "Product",
    "Trial",
    "Tuning",
    "data_folder",
    "distribute",
    "merge",
    "program",
    "tune",
    "write_root",
]

if _TYPE_CHECKING:
    from bunchtrain import report as report
    from bunchtrain import yoda as yoda
else:

    def __getattr__(name: str) -> _ModuleType:
        """These two are slow to load, and so wait for their first use."""
        if name not in ("report", "yoda"):
            raise AttributeError(f"module 'bunchtrain' has no attribute {name!r}")
        return _import_module(f"bunchtrain.{name}")
