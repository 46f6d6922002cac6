"""Sort the runtime and our code into bundles, and pack each."""

import gzip
from pathlib import Path

import polib

from featrace.messages import LOCALE
from featrace.site import archive
from featrace.site.bytecode import compiled
from featrace.site.downloads import PYODIDE, unpacked
from featrace.site.imports import imports
from featrace.site.javascript_rewrites import scripts
from featrace.site.libraries import libraries, pyscript_imports
from featrace.site.machine import Files, cached, read_files

PACKAGE = Path(__file__).parents[1]
# The layers above the page, which it may not import, and what the build turns into something else.
NOT_SHIPPED = ("api", "cli", "site", "selector.py", "__main__.py", "web_files.py", "web", "locale")
# Large packages that only some tables need, by the bundle that holds each.
ON_FIRST_USE = {"tables": "charset_normalizer", "sheets": "openpyxl"}


def bundles() -> dict[str, bytes]:
    """Each bundle's packed bytes, by name. The same sources give the same bytes."""
    wasm = (unpacked(PYODIDE) / "pyodide.asm.wasm").read_bytes()
    joined = {name: archive.joined(files) for name, files in python_bundles().items()}
    whole = {"wasm": wasm, "scripts": archive.joined(scripts())} | joined
    return {name: _packed(content) for name, content in whole.items()}


def python_bundles() -> dict[str, Files]:
    ours = {
        f"featrace/{path}": content
        for path, content in read_files(PACKAGE).items()
        if path.partition("/")[0] not in NOT_SHIPPED
    }
    names = {name for path in ours if path.endswith(".py") for name in imports(ours[path])}
    later = {
        bundle: {name for name in names if name.partition(".")[0] == package}
        for bundle, package in ON_FIRST_USE.items()
    }
    first = names.difference(*later.values()) | pyscript_imports() | {"traceback"}
    staged = libraries({"race": first} | later)
    race = staged.pop("race")
    numpy = {path: race.pop(path) for path in list(race) if path.startswith("numpy/")}
    # Our code is bundled apart, so that a change to it does not send the runtime again.
    start = {"stdlib": staged.pop("interpreter") | race, "numpy": numpy, "app": compiled(ours)}
    languages = {
        language: {f"featrace/locale/{language}.mo": catalog}
        for language, catalog in catalogs().items()
    }
    return start | staged | languages


def catalogs() -> dict[str, bytes]:
    """Each language's compiled sentences."""
    return {file.stem: polib.pofile(str(file)).to_binary() for file in sorted(LOCALE.glob("*.po"))}


def compile_catalogs(folder: Path) -> None:
    """Write each language's .mo file there."""
    for language, catalog in catalogs().items():
        (folder / f"{language}.mo").write_bytes(catalog)


def _packed(content: bytes) -> bytes:
    return cached("gzip", {"content": content}, lambda work: gzip.compress(content, 9, mtime=0))
