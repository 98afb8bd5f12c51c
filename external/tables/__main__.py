"""Makes the shipped particle table: python -m external.tables"""

import argparse
from pathlib import Path

from external.tables.shipped import shipped_text
from external.tables.table import SHIPPED

parser = argparse.ArgumentParser(prog="python -m external.tables", description="Makes the shipped table.")
parser.add_argument("--out", type=Path, default=SHIPPED, help="the file to write (default: %(default)s)")
parser.parse_args().out.write_text(shipped_text(), encoding="utf-8", newline="\n")
