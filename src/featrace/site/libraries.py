"""The parts of Python's library, numpy and the other packages that the page uses, compiled."""

import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZipFile

from featrace.site import archive
from featrace.site.bytecode import compiled, in_pyodide
from featrace.site.cache_and_programs import Files, cached, write_files
from featrace.site.downloads import NUMPY, PURE_WHEELS, PYODIDE, PYSCRIPT, unpacked
from featrace.site.imports import imports, module_name
from featrace.site.python_rewrites import trim

_HERE = Path(__file__).parent
_PYSCRIPT = ("__init__", "context", "ffi", "util")
_DECIDING = (
    "libraries.py",
    "rehearsal.py",
    "python_rewrites.py",
    "downloads.py",
    "bytecode.py",
    "pyodide.mjs",
)


def libraries(wanted: Mapping[str, set[str]]) -> dict[str, Files]:
    """For each stage in turn, the files that importing its names adds to the earlier stages'.

    The first stage, "interpreter", is what Python itself imports as it starts.
    """
    known = _modules()
    stages = {stage: sorted(names & known) for stage, names in wanted.items()}
    inputs = {f"how/{name}": (_HERE / name).read_bytes() for name in _DECIDING}
    packed = cached("libraries", inputs | {"wanted.json": json.dumps(stages).encode()}, _rehearse)
    return {stage: archive.split(files) for stage, files in archive.split(packed).items()}


def pyscript_files() -> Files:
    """These need a browser, so no rehearsal can import them."""
    folder = unpacked(PYSCRIPT) / "src/stdlib/pyscript"
    return {f"pyscript/{name}.py": (folder / f"{name}.py").read_bytes() for name in _PYSCRIPT}


def pyscript_imports() -> set[str]:
    files = pyscript_files()
    del files["pyscript/__init__.py"]  # it is rewritten
    return {name for source in files.values() for name in imports(source)}


def _modules() -> set[str]:
    with ZipFile(unpacked(PYODIDE) / "python_stdlib.zip") as library:
        paths = library.namelist()
    for folder in map(unpacked, (NUMPY, *PURE_WHEELS)):
        paths += [file.relative_to(folder).as_posix() for file in folder.rglob("*.py")]
    return set(map(module_name, paths))


def _rehearse(work: Path) -> bytes:
    print("Choosing the modules of Python and numpy that the page needs", file=sys.stderr)
    library = work / "library"
    shutil.unpack_archive(unpacked(PYODIDE) / "python_stdlib.zip", library)
    shutil.copytree(
        unpacked(NUMPY), library, ignore=shutil.ignore_patterns("tests"), dirs_exist_ok=True
    )
    for pin in PURE_WHEELS:
        shutil.copytree(
            unpacked(pin), library, ignore=shutil.ignore_patterns("*.so"), dirs_exist_ok=True
        )
    write_files(library, pyscript_files())
    trim(library)
    _write_workbook(work / "workbook.xlsx")
    rehearsal = (_HERE / "rehearsal.py").read_text("utf-8")
    printed = in_pyodide(work, f"{rehearsal}\nawait main()", "library", "rehearse in Pyodide")
    stages: dict[str, list[str]] = json.loads(printed)
    stages["race"] += pyscript_files()
    stage_of = {module_name(path): stage for stage, paths in stages.items() for path in paths}
    files = {path: (library / path).read_bytes() for paths in stages.values() for path in paths}
    staged: dict[str, Files] = {stage: {} for stage in stages}
    for path, content in compiled(files).items():
        staged[stage_of[module_name(path)]][path] = content
    return archive.joined({stage: archive.joined(files) for stage, files in staged.items()})


def _write_workbook(path: Path) -> None:
    """Written here, so that the rehearsal imports only what reading one needs."""
    from datetime import date

    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["day", "kind", "x"])
    book.active.append([date(2020, 1, 1), "a", 0.5])
    book.save(path)
