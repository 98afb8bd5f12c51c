"""Collider events in batches, from the hard process to tracks and calorimeter hits. See docs/python.md."""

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
