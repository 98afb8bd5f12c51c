"""A job's JSON while it is assembled, with the Python objects that it refers to."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

import _bunchtrain
from bunchtrain._errors import InputError
from bunchtrain._modules import PythonModule

StrPath: TypeAlias = str | os.PathLike[str]
Layer: TypeAlias = StrPath | Mapping[str, Any]


class Draft:
    def __init__(self) -> None:
        self.document = _bunchtrain.Document()
        self.python_modules: dict[str, PythonModule] = {}

    @staticmethod
    def of(config: Mapping[str, Any], python_modules: dict[str, PythonModule]) -> "Draft":
        draft = Draft().changed(config, {})
        draft.python_modules = python_modules
        return draft

    def changed(self, overlays: Layer | Iterable[Layer], settings: Mapping[str, Any]) -> "Draft":
        """A copy, with the overlays and then the settings applied."""
        draft = Draft()
        draft.document, draft.python_modules = self.document.copy(), dict(self.python_modules)
        for layer in layers(overlays):
            if isinstance(layer, Mapping):
                draft._patch(layer)
            else:
                draft.document.apply_overlay(os.fspath(layer))
        for key, value in settings.items():
            draft._set(key, value)
        return draft

    def _patch(self, layer: Mapping[str, Any]) -> None:
        """Key by key, so that an error names no line of a text that the user never saw."""
        for key in sorted(layer, key=lambda key: key != "include"):
            self._set(key, layer[key])

    def _set(self, key: str, value: Any) -> None:
        if key == "modules" and isinstance(value, Mapping):
            for label, module in value.items():
                if isinstance(module, PythonModule):
                    self._apply(key, {label: None})  # it replaces a module of that label
                    self.python_modules[label] = module
                self._apply(key, {label: module._keys if isinstance(module, PythonModule) else module})
        elif isinstance(value, PythonModule) and key.startswith("modules."):
            self._set("modules", {key.removeprefix("modules."): value})
        else:
            self._apply(key, value)

    def _apply(self, key: str, value: Any) -> None:
        try:
            text = json.dumps(value, default=_plain, allow_nan=False)
        except ValueError as error:
            raise InputError(f"{key}: {error}") from None
        self.document.apply_setting(f"{key}={text}", _PLACE)


# What errors give in place of a file and line.
_PLACE = "<Python>"


def layers(overlays: Layer | Iterable[Layer]) -> list[Layer]:
    return [overlays] if isinstance(overlays, str | os.PathLike | Mapping) else list(overlays)


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if callable(value):
        raise TypeError("to be a module, a function has to be wrapped in Filter or Analyser")
    raise TypeError(f"a job cannot hold a {type(value).__name__} here")
