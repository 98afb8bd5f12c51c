"""The commands that the `bunchtrain` program hands to Python, from standalone/PythonCommand.cpp."""

import json
import os
import sys
import warnings
from dataclasses import dataclass
from typing import Any

from bunchtrain import Error, EventError, InputError, Job, distribute, tune
from bunchtrain._tune import Trial

_REQUEST_FORMAT = 1
_FAILED, _BAD_INPUT = 1, 2


@dataclass(frozen=True)
class _Request:
    """A command line that the program has checked, and the job that it has assembled from it."""

    command: str
    operands: list[str]
    options: dict[str, list[str]]
    job: dict[str, Any] | None = None

    def all(self, name: str) -> list[str]:
        return self.options.get(name, [])

    def text(self, name: str) -> str | None:
        return self.all(name)[-1] if name in self.options else None

    def numbers(self, *names: str) -> dict[str, Any]:
        """Those that were given, as keyword arguments."""
        given = {name: text for name in names if (text := self.text(name)) is not None}
        for name, text in given.items():
            if not text.isdecimal():
                raise InputError(f"--{name}: expected a whole number, not {text!r}")
        return {name: int(text) for name, text in given.items()}

    def pairs(self, name: str) -> dict[str, str]:
        for text in self.all(name):
            if "=" not in text:
                raise InputError(f"--{name}: expected KEY=VALUE, not {text!r}")
        return dict(text.split("=", 1) for text in self.all(name))


def main(descriptor: int) -> int:
    """Reads the request from an open file, and returns the exit status."""
    with os.fdopen(descriptor, encoding="utf-8", errors="surrogateescape") as stream:
        content = json.load(stream)
    warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
    try:
        if content.pop("format") != _REQUEST_FORMAT:
            raise Error("the program and the Python package are of different versions")
        request = _Request(**content)
        {"report": _report, "tune": _tune, "distribute": _distribute}[request.command](request)
    except InputError as error:
        _say(str(error))
        return _BAD_INPUT
    except EventError as error:
        _say(f"{error}; replay with: bunchtrain run JOB.json --first-event {error.event} --events 1")
    except (Error, OSError) as error:
        _say(str(error))
    except ModuleNotFoundError as error:
        _say(f"this command needs the Python package {error.name}, which {sys.executable} lacks")
    except KeyboardInterrupt:
        _say("interrupted" + ("; add --resume to go on" if content["command"] == "distribute" else ""))
    else:
        return 0
    return _FAILED


def _say(text: str) -> None:
    """On one line, and with nothing that moves the cursor."""
    print("bunchtrain:", "".join(letter if letter.isprintable() else " " for letter in text), file=sys.stderr)


def _value(text: str) -> Any:
    """As for --set, what is not JSON is text."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _report(request: _Request) -> None:
    from bunchtrain import report  # matplotlib is slow to load

    page = report.write(
        request.operands,
        request.text("out"),
        title=request.text("title"),
        labels=request.all("label"),
        data=request.all("data"),
        **request.numbers("event"),
    )
    print(f"wrote {page}")


def _tune(request: _Request) -> None:
    keys: dict[str, Any] = {}
    for key, text in request.pairs("range").items():
        keys[key] = tuple(map(_value, text.split(":")))
    for key, text in request.pairs("vary").items():
        values = _value(f"[{text}]")
        keys[key] = values if isinstance(values, list) else [_value(word) for word in text.split(",")]

    def show(trial: Trial) -> None:
        values = "  ".join(
            f"{key.rpartition('.')[2]}={json.dumps(each)}" for key, each in trial.values.items()
        )
        print(f"{trial.figure:12.6g}  {values}  {trial.error}".rstrip(), file=sys.stderr)

    tuning = tune(
        Job(request.job or {}),
        keys,
        minimise=request.text("minimise"),
        maximise=request.text("maximise"),
        out=request.text("out"),
        progress=show,
        **request.numbers("trials"),
    )
    print(f"{'figure':12}{'as given':>14}{'tuned':>14}")
    print(f"{'this seed':12}{tuning.start.figure:14.6g}{tuning.best.figure:14.6g}")
    print(f"{'another seed':12}{tuning.start_again.figure:14.6g}{tuning.best_again.figure:14.6g}")
    for key, value in tuning.best.values.items():
        print(f"{key}={json.dumps(value)}")


def _distribute(request: _Request) -> None:
    if (out := request.text("out")) is None:
        raise InputError("distributing needs an output folder (--out)")
    summary = distribute(
        Job(request.job or {}),
        out,
        cluster=request.text("cluster") or "local",
        cluster_options={key: _value(text) for key, text in request.pairs("cluster-option").items()},
        resume="resume" in request.options,
        progress=lambda done, total: print(f"{done}/{total} shards", file=sys.stderr),
        **request.numbers("workers", "shards", "retries"),
    )
    print(f"{summary['events']} events in {summary['cpu_s']:.3f} CPU seconds, merged into {out}")
    if "digest" in summary:
        print("digest", summary["digest"])
