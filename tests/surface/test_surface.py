"""What is released stays as it is, and the reference is current. See docs/public-surface.md."""

import re
from pathlib import Path

import pytest

from tests.standalone.program import Program
from tests.surface.catalogs import Catalogs
from tests.surface.declarations import declarations
from tests.surface.listing import RELEASED, public_headers, python_item, surface
from tests.surface.reference import page


@pytest.fixture(scope="module")
def program(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Program:
    return Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("surface"))


@pytest.fixture(scope="module")
def catalogs(program: Program) -> Catalogs:
    return Catalogs.of(program)


@pytest.fixture(scope="module")
def present(root: Path, program: Program, catalogs: Catalogs) -> set[str]:
    return surface(root, program, catalogs)


def test_nothing_released_is_removed_or_changed(present: set[str]) -> None:
    assert sorted(set(RELEASED.read_text().splitlines()) - present) == []


def test_additions_are_listed(present: set[str]) -> None:
    assert sorted(present - set(RELEASED.read_text().splitlines())) == [], "run `make reference`"


def test_the_module_reference_is_current(root: Path, catalogs: Catalogs) -> None:
    written = (root / "docs" / "modules.md").read_text()
    assert written.splitlines() == page(catalogs).splitlines(), "run `make reference`"


def test_the_program_shows_one_entry(program: Program) -> None:
    assert program.succeed("modules", "trackfinder").startswith("TrackFinder (producer)")
    assert program.succeed("modules", "setup.detector") == program.succeed("modules", "detector")
    assert "did you mean 'detector'" in program.refuse("modules", "detectr")
    assert "  hits/hit: int32\n" in program.succeed("modules", "Tracks")
    assert "no TYPE" in program.refuse("modules", "Tracks", "--json")


HEADER = """
#define BT_MACRO(x) \\
  void hidden() {}
namespace bt {
namespace detail {
void helper();
}
enum class Kind { one, two };
/// Internal: for the framework.
void plumbing();
template <class T>
class Box final : public Base {
public:
  Box(int size) : size_{size}, data_{} {}
  int size() const { return size_; }
  std::function<void(int, int)> call{};
  float low = 0, high = 1;
  int spare;  ///< internal

private:
  int size_;
};
}
"""


def test_a_headers_declarations_are_found() -> None:
    assert declarations(HEADER) == [
        "#define BT_MACRO(x)",
        "bt:: enum class Kind: one",
        "bt:: enum class Kind: two",
        "bt:: template <class T> class Box final : public Base",
        "bt::Box:: Box(int size)",
        "bt::Box:: int size() const",
        "bt::Box:: std::function<void(int, int)> call",
        "bt::Box:: float low",
        "bt::Box:: float high",
    ]


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("int size() const", "long size() const", True),
        ("float low = 0, ", "float ", True),
        ("public:", "", True),
        ("one, two", "one, two, three", False),
        ("high = 1", "high = 1, step = 2", False),
        ("return size_;", "return size_ + 0;", False),
        ("int size_;", "long size_;", False),
    ],
)
def test_changing_a_header_loses_a_line_and_adding_to_it_does_not(old: str, new: str, breaks: bool) -> None:
    assert bool(set(declarations(HEADER)) - set(declarations(HEADER.replace(old, new)))) == breaks


def test_the_same_holds_for_a_python_function() -> None:
    def released(job: str, out: str = "") -> None: ...
    def extended(job: str, out: str = "", *, resume: bool = False) -> None: ...
    def reordered(out: str = "", job: str = "") -> None: ...

    lines = set(python_item("run", released))
    assert lines < set(python_item("run", extended))
    assert not lines <= set(python_item("run", reordered))


def test_the_manual_names_the_public_headers(root: Path) -> None:
    text = (root / "docs" / "public-surface.md").read_text()
    rows = re.findall(r"\| `(\w+/\w+)` \| (.*)", text)
    named = [f"{folder}/{name}" for folder, row in rows for name in re.findall(r"`(\w+\.h)`", row)]
    assert sorted(named) == sorted(public_headers(root))
