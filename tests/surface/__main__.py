"""Renews docs/modules.md, and adds what is new in the public surface to released.txt."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.standalone.program import Program
from tests.surface.catalogs import Catalogs
from tests.surface.listing import RELEASED, surface
from tests.surface.reference import page

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--build", type=Path, default=ROOT / "build", help="with the program and the Python package"
    )
    parser.add_argument("--allow-breaks", action="store_true", help="also drop the lines that no longer hold")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    sys.path.insert(0, str(build / "python"))

    with tempfile.TemporaryDirectory() as folder:
        program = Program(build / "bin" / "bunchtrain", Path(folder))
        catalogs = Catalogs.of(program)
        present = surface(ROOT, program, catalogs)
    (ROOT / "docs" / "modules.md").write_text(page(catalogs))
    released = set(RELEASED.read_text().splitlines())
    broken = released - present
    kept = present if arguments.allow_breaks else present | released
    RELEASED.write_text("".join(f"{line}\n" for line in sorted(kept)))

    print(*(f"no longer holds: {line}\n" for line in sorted(broken)), sep="", end="")
    print(f"{len(present - released)} lines added, {len(released - kept)} dropped")
    return 1 if broken & kept else 0


if __name__ == "__main__":
    sys.exit(main())
