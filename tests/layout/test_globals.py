"""Two jobs can share a process only if no library holds state of its own."""

import re
import subprocess
from pathlib import Path

WRITABLE_OBJECT = re.compile(r"^\w+ .{7} \.t?(?:data|bss)\t0*[1-9a-f]\w* +(?:\.hidden )?(.+)$", re.MULTILINE)
NOT_OURS = re.compile(r"_|DW\.ref|completed\.|guard variable|(std|tbb|boost|nlohmann|hwy)::|.*@")
# The HDF5 library has global state of its own, so one lock for the whole process has to guard it.
ALLOWED = {"bt::hdf5::detail::(anonymous namespace)::libraryMutex()::mutex"}


def writable_objects(library: Path) -> list[str]:
    table = subprocess.check_output(["objdump", "--syms", "--demangle", library], text=True)
    return [
        name for name in WRITABLE_OBJECT.findall(table) if not NOT_OURS.match(name) and name not in ALLOWED
    ]


def is_declared_const(symbol: str, source: str) -> bool:
    """A constant that is set up at run time lies in writable memory too; only its declaration tells."""
    name = re.escape(re.sub(r"\[abi:\w+\]", "", symbol).split("::")[-1])
    declaration = rf"(^|\b(static|inline) )const(expr)? [^;=*\n]*\b{name}\b *[;=({{[]"
    return re.search(declaration, source, re.MULTILINE) is not None


def mutable_globals(library: Path, source: str) -> list[str]:
    return [symbol for symbol in writable_objects(library) if not is_declared_const(symbol, source)]


def test_libraries_have_no_mutable_globals(root: Path, build: Path) -> None:
    layers = ("Core", "Experiment", "Bridge", "Modules")
    files = [file for layer in layers for file in (root / layer).rglob("*") if file.suffix in (".h", ".cpp")]
    source = "\n".join(file.read_text() for file in files)
    # The CUDA modules hold NVIDIA's runtime; their code of ours is that of the host kernels.
    libraries = [file for file in (build / "lib").rglob("*.so") if file.parent.name != "cuda"]
    assert len(libraries) > 10
    found = {library.name: mutable_globals(library, source) for library in libraries}
    assert {name: symbols for name, symbols in found.items() if symbols} == {}


def test_each_kind_of_global_is_caught(tmp_path: Path) -> None:
    source = """
        #include <string>
        namespace bt {
        int plain = 1;
        thread_local int perThread;
        int next() { static int calls; return ++calls; }
        const std::string& name() { static const std::string constant(40, 'x'); return constant; }
        }
    """
    library = tmp_path / "sample.so"
    subprocess.run(
        ["c++", "-xc++", "-", "-O2", "-shared", "-fPIC", "-o", library], input=source, text=True, check=True
    )
    assert sorted(mutable_globals(library, source)) == ["bt::next()::calls", "bt::perThread", "bt::plain"]
