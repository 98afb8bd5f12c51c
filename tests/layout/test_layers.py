"""Which folder may include which. CMake sees to it that a package includes only those that it links."""

import re
from collections.abc import Iterator
from pathlib import Path

MAY_INCLUDE = {
    "Core": {"Core"},
    "Experiment": {"Experiment", "Core"},
    "Bridge": {"Bridge", "Core"},
    "Modules": {"Bridge", "Experiment", "Core"},
    "standalone": {"standalone", "Bridge", "Core"},
    # It times a Core class without a job, so no plugin can bring it a detector.
    "standalone/benchmarks": {"Bridge", "Experiment", "Core"},
}

# Where each third-party library may be included.
THIRD_PARTY = {
    r"hwy/": ("Core/Compute/detail/",),
    r"cuda|cub/|thrust/": ("Core/Compute/",),
    r"(oneapi/)?tbb/": ("Bridge/Framework/", "standalone/"),
    r"boost/": ("standalone/",),
    r"nlohmann/": ("Bridge/",),
    r"zlib": ("Bridge/TextStream/",),
    r"nanobind/|Python\.h": ("Bridge/Python/",),
    r"expat": ("Bridge/Gdml/",),
    r"G4|CLHEP/|Randomize": ("Bridge/Geant4/", "Bridge/DD4hep/", "standalone/benchmarks/"),
    r"DD4hep/|DDG4/": ("Bridge/DD4hep/",),
    r"hdf5|H5": ("Bridge/Hdf5/",),
}


def faults_of(file: str, text: str) -> Iterator[str]:
    package = "/".join(file.split("/")[:2])
    allowed = MAY_INCLUDE.get(package) or MAY_INCLUDE[file.split("/")[0]]
    for bracket, header in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', text, re.MULTILINE):
        layer = header.split("/")[0]
        ours = (bracket == '"' and "/" in header) or layer in MAY_INCLUDE
        if ours and (".." in header or not (layer in allowed or header.startswith(package + "/"))):
            yield f"{file} includes {header}"
        for pattern, homes in THIRD_PARTY.items():
            if re.match(pattern, header) and not file.startswith(homes):
                yield f"{file} includes {header}"


def sources(root: Path, folder: str) -> list[Path]:
    found = [file for file in (root / folder).rglob("*") if file.suffix in (".h", ".cpp", ".cu")]
    assert found, f"no sources in {folder}"
    return found


def test_includes_follow_the_arrows(root: Path) -> None:
    files = {file for folder in MAY_INCLUDE for file in sources(root, folder)}
    assert [
        fault for file in files for fault in faults_of(str(file.relative_to(root)), file.read_text())
    ] == []


def test_an_include_against_an_arrow_is_caught() -> None:
    for file, line in [
        ("Core/Tracking/A.cpp", '#include "Bridge/Framework/Module.h"'),
        ("Core/Tracking/A.cpp", '#include "Core/../Experiment/Toy/Toy.h"'),
        ("Core/Tracking/A.cpp", "#include <tbb/task.h>"),
        ("Bridge/Csv/A.cpp", "#include <Experiment/Toy/Toy.h>"),
        ("Modules/Io/A.cpp", '#include "Modules/Toy/B.h"'),
    ]:
        assert list(faults_of(file, line)), (file, line)


def test_core_names_no_detector(root: Path) -> None:
    detector = re.compile(r"toy-barrel|mkfit-toy|cms-phase|CylCow", re.IGNORECASE)
    assert [file for file in sources(root, "Core") if detector.search(file.read_text())] == []
