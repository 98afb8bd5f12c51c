"""python -m external.tables.evtgen DECAY.DEC [SIGNAL.DEC ...] --out table.json"""

import argparse
import sys
from pathlib import Path

from external.tables.evtgen.conversion import Conversion
from external.tables.evtgen.decay_file import DecayFileError, read_decay_file
from external.tables.table import read_shipped, to_text


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m external.tables.evtgen",
        description="Converts EvtGen decay files to a particle table.",
    )
    parser.add_argument("files", nargs="+", type=Path, help="a later file replaces decays of an earlier one")
    parser.add_argument("--out", type=Path, required=True, help="the file for setup.particles.overlay")
    parser.add_argument("--whole", action="store_true", help="write a whole table, for setup.particles.file")
    parser.add_argument("--model", action="append", default=[], help="a decay model of your own to accept")
    arguments = parser.parse_args()

    conversion = Conversion(read_shipped())
    try:
        for path in arguments.files:
            conversion.apply(read_decay_file(path, arguments.model))
        table = conversion.finish()
        credit = (
            f"Converted from {', '.join(path.name for path in arguments.files)}, over bunchtrain's table."
        )
        text = to_text(table, credit, base=None if arguments.whole else read_shipped())
        arguments.out.write_text(text, encoding="utf-8", newline="\n")
    except (DecayFileError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    for warning in conversion.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return 0


sys.exit(main())
