"""Links lead somewhere, and the README leads to every page."""

import re
from collections.abc import Iterator
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`.*?`", "", prose(page))):
        yield (page.parent / file).resolve() if file else page, anchor


def broken_links(page: Path) -> list[str]:
    return [
        f"{page.name}: {file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_no_link_is_broken(root: Path) -> None:
    pages = [root / "README.md", *(root / "docs").glob("*.md"), *(root / "external").rglob("*.md")]
    assert [link for page in pages for link in broken_links(page)] == []


def test_a_broken_link_is_caught(tmp_path: Path) -> None:
    page = tmp_path / "page.md"
    page.write_text(
        "# It's `here`\n[a](#its-here) [b](page.md#gone) [c](other.md) [d](https://example.org)\n"
    )
    assert broken_links(page) == ["page.md: page.md#gone", "page.md: other.md#"]


def test_the_readme_lists_every_page(root: Path) -> None:
    assert set((root / "docs").glob("*.md")) - {file for file, _ in links(root / "README.md")} == set()


def test_code_names_only_pages_that_exist(root: Path) -> None:
    folders = (
        "Bridge",
        "Core",
        "Experiment",
        "Modules",
        "cmake",
        "configs",
        "examples",
        "python",
        "standalone",
    )
    files = [
        file
        for folder in folders
        for file in (root / folder).rglob("*")
        if file.suffix in (".h", ".cpp", ".py", ".json", ".cmake")
    ]
    named = {page for file in files for page in re.findall(r"\bdocs/[\w-]+\.md", file.read_text())}
    assert named
    assert [page for page in named if not (root / page).exists()] == []
