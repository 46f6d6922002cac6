"""Pack the runtime and our code into bundles: only the modules that are used, compiled."""

import gzip
import hashlib
import json
import shutil
import sys
from pathlib import Path

import polib

from featrace.messages import LOCALE, InputError
from featrace.site.downloads import NUMPY, PURE_WHEELS, PYODIDE, PYSCRIPT, unpacked
from featrace.site.javascript_rewrites import scripts
from featrace.site.machine import cache_folder, program, publish, run, scratch
from featrace.site.python_rewrites import trim

PACKAGE = Path(__file__).parents[1]
# What the page never imports.
NATIVE_ONLY = (
    "api",
    "cli",
    "site",
    "web",
    "web_files.py",
    "subsets_and_lasso.py",
    "selector.py",
    "__main__.py",
    "terminal.py",
    "notebook.py",
)
KEPT_BUILDS = 4


def bundles() -> dict[str, bytes]:
    """Each bundle's gzip bytes, by name. The same sources give the same bytes."""
    folder = cache_folder() / "bundles" / _fingerprint()
    if not folder.exists():
        print("Packing Python, numpy and the race", file=sys.stderr)
        with scratch() as work:
            (packed := Path(work) / "packed").mkdir()
            for name, content in _pack(Path(work)).items():
                (packed / name).write_bytes(_zipped(content))
            publish(packed, folder)
        for old in sorted(folder.parent.iterdir(), key=lambda f: f.stat().st_mtime)[:-KEPT_BUILDS]:
            shutil.rmtree(old, ignore_errors=True)
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


def in_pyodide(work: Path, code: str, library: str, what: str) -> str:
    """Run Python in Pyodide under Node, with `work` as /work and a library folder within it."""
    (work / "main.py").write_text(code, encoding="utf-8")
    runner = Path(__file__).with_name("pyodide.mjs")
    paths = runner, unpacked(PYODIDE), work, library
    return run([program("node"), *map(str, paths)], what)


def compile_catalogs(folder: Path) -> dict[str, Path]:
    """Write each language's .mo file there."""
    folder.mkdir(parents=True, exist_ok=True)
    catalogs = {source.stem: folder / f"{source.stem}.mo" for source in LOCALE.glob("*.po")}
    for language, compiled in catalogs.items():
        polib.pofile(str(LOCALE / f"{language}.po")).save_as_mofile(str(compiled))
    return catalogs


def _pack(work: Path) -> dict[str, bytes]:
    source = work / "source"
    _gather_sources(source)
    shutil.unpack_archive(unpacked(PYODIDE) / "python_stdlib.zip", work / "stdlib")
    trim(source, work / "stdlib")
    catalogs = compile_catalogs(source / "featrace" / "locale")
    _write_workbook(work / "workbook.xlsx")
    rehearsal = Path(__file__).with_name("rehearsal.py").read_text("utf-8")
    in_pyodide(work, f"{rehearsal}\nawait main()", "stdlib", "rehearse the page in Pyodide")

    contents: dict[str, dict[str, bytes]] = {"scripts": scripts()}
    for stage, paths in json.loads((work / "stages.json").read_text()).items():
        for path in paths:
            contents.setdefault(_bundle_of(stage, path), {})[path] = (
                work / "out" / path
            ).read_bytes()
    for language, compiled in catalogs.items():
        contents[language] = {compiled.relative_to(source).as_posix(): compiled.read_bytes()}
    for module in (source / "featrace").rglob("*.py"):
        if not (work / "out" / module.relative_to(source).with_suffix(".pyc")).exists():
            raise InputError(f"The rehearsal never imports {module.relative_to(source)}.")
    wasm = (unpacked(PYODIDE) / "pyodide.asm.wasm").read_bytes()
    return {"wasm": wasm} | {name: _joined(files) for name, files in contents.items()}


def _gather_sources(source: Path) -> None:
    def copy(folder: Path, target: Path, *ignored: str) -> None:
        ignore = shutil.ignore_patterns("__pycache__", "*.dist-info", *ignored)
        shutil.copytree(folder, target, ignore=ignore, dirs_exist_ok=True)

    copy(unpacked(NUMPY), source, "tests", "*.pyi")
    for pin in PURE_WHEELS:
        copy(unpacked(pin), source, "*.so")
    copy(unpacked(PYSCRIPT) / "src/stdlib/pyscript", source / "pyscript")
    copy(PACKAGE, source / "featrace", *NATIVE_ONLY)


def _write_workbook(path: Path) -> None:
    """Written here, so that the rehearsal imports only what reading one needs."""
    from datetime import date

    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["day", "kind", "x", "y"])
    for n in range(1, 29):
        book.active.append([date(2020, 1, n), "ab"[n % 2], n * n % 13, n % 5 + 0.5])
    book.save(path)


def _bundle_of(stage: str, path: str) -> str:
    """Our code is bundled apart, so that a change to it does not send the runtime again."""
    ours = path.startswith("featrace/")
    if stage == "interpreter":
        return "stdlib"
    if stage == "race":
        return "app" if ours else "numpy"
    return stage


def _joined(files: dict[str, bytes]) -> bytes:
    paths = sorted(files)
    index = json.dumps([[path, len(files[path])] for path in paths], separators=(",", ":"))
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def _zipped(content: bytes) -> bytes:
    return gzip.compress(content, 9, mtime=0)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for file in sorted(PACKAGE.rglob("*")):
        parts = file.relative_to(PACKAGE).parts
        if file.is_file() and "__pycache__" not in parts and parts[0] != "web":
            digest.update(f"{parts} {file.stat().st_size}".encode() + file.read_bytes())
    return digest.hexdigest()[:16]
