"""Joins source files into one text for clang-tidy, which spends most of its time on the headers they share.

The files are pasted, not included, since some checks look only at the main file.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

MOST_FILES_JOINED = 24
# Every plugin, or every package of kernels, defines these.
ENTRY_POINTS = ("bunchtrain_plugin", "bunchtrainAddTo", "bunchtrain_kernels")

# clang-format starts a declaration at namespace scope in the first column.
DECLARED = re.compile(
    r"^(?!TEST|template|namespace|using \w+::)[\w\[][^(={;\n]*?(\w+)(?: final)?(?: ?[(={;\[]| :)", re.M
)
ANONYMOUS = re.compile(r"^namespace \{$.*?^\}  // namespace$|^int main\(", re.M | re.S)
IMPORTED = re.compile(r"^ *(?:using (?!namespace)[\w:, ]+;|namespace \w+ =)", re.M)


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: tuple[str, ...]
    own_headers: tuple[Path, ...]

    @cached_property
    def text(self) -> str:
        return self.source.read_text()

    @cached_property
    def settings(self) -> list[str]:
        """The flags that joined files must share."""
        return [flag for flag in self.flags if not flag.startswith("-I") and not flag.endswith("_EXPORTS")]

    @cached_property
    def private_names(self) -> dict[str, Path]:
        """Names that another package may use for something else, each with the file that declares it."""
        names = dict.fromkeys(DECLARED.findall("\n".join(ANONYMOUS.findall(self.text))), self.source)
        for header in self.own_headers:
            if header.parent == self.source.parent and self.source.parent.match("tests/*/*"):
                names |= names_in(header)
        return names

    @cached_property
    def names(self) -> dict[str, Path]:
        shared = {name: file for header in self.own_headers for name, file in names_in(header).items()}
        return shared | self.private_names

    @cached_property
    def must_stay_alone(self) -> bool:
        """Its macros would reach later files, or a later file could make its unused `using` look used."""
        imported = re.findall(r"(\w+)(?:[,;]| =)", " ".join(IMPORTED.findall(self.text)))
        code = re.sub(r'"(?:\\.|[^"\\\n])*"|//.*', "", IMPORTED.sub("", self.text))
        unused = any(not re.search(rf"(?<![\w:.]){name}\b", code) for name in imported)
        return unused or "#define" in self.text

    def hides_a_name_of(self, other: "Unit") -> bool:
        return any(other.names.get(name, file) != file for name, file in self.private_names.items())

    def can_join(self, other: "Unit") -> bool:
        return self.settings == other.settings and not (
            self.must_stay_alone
            or other.must_stay_alone
            or self.hides_a_name_of(other)
            or other.hides_a_name_of(self)
        )


@cache
def names_in(header: Path) -> dict[str, Path]:
    return dict.fromkeys(DECLARED.findall(header.read_text()), header)


def grouped(units: Sequence[Unit]) -> list[list[Unit]]:
    """Groups that are likely to compile as one file. A wrong guess costs only time."""
    groups: list[list[Unit]] = []
    for unit in units:
        for group in groups:
            if len(group) < MOST_FILES_JOINED and all(map(unit.can_join, group)):
                group.append(unit)
                break
        else:
            groups.append([unit])
    return groups


def joined_flags(group: Sequence[Unit]) -> list[str]:
    folders = dict.fromkeys(flag for unit in group for flag in unit.flags if flag.startswith("-I"))
    return [*folders, *group[0].settings]


def joined_lines(group: Sequence[Unit]) -> list[tuple[str, Unit]]:
    """Each line, with the file that it comes from."""
    lines = []
    for index, unit in enumerate(group):
        # A macro's definition also makes the check for duplicate includes start afresh.
        own = [f"#define {name} {name}{index}  // NOLINT" for name in ENTRY_POINTS]
        own += [with_full_path(line, unit.source.parent) for line in unit.text.split("\n")]
        own += [f"#undef {name}" for name in ENTRY_POINTS]
        lines += [(line, unit) for line in own]
    return lines


def with_full_path(line: str, folder: Path) -> str:
    include = re.match(r'#include "(.+?)"', line)
    if include and (folder / include[1]).exists():
        return line.replace(include[1], str(folder / include[1]), 1)
    return line
