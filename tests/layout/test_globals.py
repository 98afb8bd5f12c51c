"""Two jobs can share a process only if no library holds state of its own."""

import re
import subprocess
import textwrap
from pathlib import Path

WRITABLE_OBJECT = re.compile(r"^\w+ .{7} \.t?(?:data|bss)\t0*[1-9a-f]\w* +(?:\.hidden )?(.+)$", re.MULTILINE)
NOT_OURS = re.compile(
    r"__|_Z|DW\.ref|completed\.|guard variable|(std|tbb|boost|nlohmann|hwy|nanobind|tsl)::"
    r"|nanobind_|PyDateTimeAPI|.*@"
)
ALLOWED = {
    # The HDF5 library has global state of its own, so one lock for the whole process has to guard it.
    "bt::hdf5::detail::(anonymous namespace)::libraryMutex()::mutex",
}


def writable_objects(library: Path) -> list[str]:
    table = subprocess.check_output(["objdump", "--syms", "--demangle", library], text=True)
    assert "no symbols" not in table, f"{library} is stripped"
    names = [name for name in WRITABLE_OBJECT.findall(table) if not NOT_OURS.match(name)]
    # A CUDA module holds NVIDIA's runtime too, whose names follow no pattern.
    return [
        name for name in names if name not in ALLOWED and (library.parent.name != "cuda" or "bt::" in name)
    ]


def is_declared_const(symbol: str, source: str) -> bool:
    """A constant that is set up at run time lies in writable memory too; only its declaration tells.

    Every lasting variable of that name must be const, since the symbol does not say which one it is.
    """
    name = re.escape(re.sub(r"\[abi:\w+\]", "", symbol).split("::")[-1])
    start = r"(?:^(?=\w)|^ +(?=static |thread_local ))"
    types = re.findall(rf"{start}([^;=(){{}}\n/]*[ *&>]){name} *(?:[;={{[]|\(.*\);)", source, re.MULTILINE)
    return bool(types) and all(re.search(r"\bconstexpr\b|\bconst\b[^*]*$", kind) for kind in types)


def mutable_globals(library: Path, source: str) -> list[str]:
    return [symbol for symbol in writable_objects(library) if not is_declared_const(symbol, source)]


def test_libraries_have_no_mutable_globals(root: Path, build: Path) -> None:
    layers = ("Core", "Experiment", "Bridge", "Modules")
    files = [
        file for layer in layers for file in (root / layer).rglob("*") if file.suffix in (".h", ".cpp", ".cu")
    ]
    source = "\n".join(file.read_text() for file in files)
    kinds = (
        "lib/*.so",
        "lib/bunchtrain/plugins/*.so",
        "lib/bunchtrain/kernels/*/*.so",
        "python/_bunchtrain*.so",
    )
    libraries = {kind: list(build.glob(kind)) for kind in kinds}
    assert [kind for kind, found in libraries.items() if not found] == []
    found = {
        str(file.relative_to(build)): mutable_globals(file, source)
        for files in libraries.values()
        for file in files
    }
    assert {name: symbols for name, symbols in found.items() if symbols} == {}


def test_each_kind_of_global_is_caught(tmp_path: Path) -> None:
    source = textwrap.dedent("""
        #include <string>
        namespace bt {
        int plain = 1;
        int _underscored;
        thread_local int perThread;
        const char* pointer = "to const";
        template <class T> struct Counted {
          static inline T member;
        };
        int next() {
          static int calls;
          return ++calls + ++Counted<int>::member;
        }
        std::string& name() {
          static std::string shared(40, 'x');
          return shared;
        }
        const std::string& otherName() {
          static const std::string shared(40, 'y');
          static const std::string constant(40, 'z');
          return plain ? shared : constant;
        }
        }
    """)
    library = tmp_path / "sample.so"
    # As for a kernel module, which exports nothing.
    flags = ["-O2", "-shared", "-fPIC", "-fvisibility=hidden"]
    subprocess.run(["c++", "-xc++", "-", *flags, "-o", library], input=source, text=True, check=True)
    caught = {name.rpartition("::")[2] for name in mutable_globals(library, source)}
    assert caught == {"plain", "_underscored", "perThread", "pointer", "member", "calls", "shared"}
