"""The samples that the program wrote. Each archive holds what make.py's jobs left, in that day's formats."""

import io
import re
import tarfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent
ARCHIVES = sorted(SAMPLES.glob("written-*.tar.xz"), key=lambda file: int(re.sub(r"\D", "", file.name)))
# In JSON files, these stand for what differs wherever they are unpacked.
HERE, TREE = "@HERE@", "@TREE@"


def pack(folder: Path, tree: Path, archive: Path) -> None:
    with tarfile.open(archive, "w:xz") as packed:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            content = file.read_bytes()
            if file.suffix == ".json":
                content = content.decode().replace(str(folder), HERE).replace(str(tree), TREE).encode()
            entry = tarfile.TarInfo(str(file.relative_to(folder)))
            entry.size = len(content)
            packed.addfile(entry, io.BytesIO(content))


def unpack(archive: Path, folder: Path, tree: Path, version: str) -> None:
    """`merge` and `--resume` take only their own version's physics, so the files are made out to be that."""
    with tarfile.open(archive) as packed:
        for entry in packed:
            stream = packed.extractfile(entry)
            assert stream is not None
            content = stream.read()
            if entry.name.endswith(".json"):
                text = content.decode().replace(HERE, str(folder)).replace(TREE, str(tree))
                content = re.sub(r'"version": "[^"]*"', f'"version": "{version}"', text).encode()
            (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / entry.name).write_bytes(content)
