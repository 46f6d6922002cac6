"""Compile Python for the page. Only the page's own version of Python can, so Node runs that."""

from collections.abc import Mapping
from pathlib import Path

from featrace.site import archive
from featrace.site.cache_and_programs import Files, cached, program, read_files, run
from featrace.site.downloads import PYODIDE, unpacked

_RUNNER = Path(__file__).with_name("pyodide.mjs")
_COMPILE = """
import marshal
from importlib.util import MAGIC_NUMBER
from pathlib import Path

for file in sorted(Path("/build/files").rglob("*.py")):
    path = str(file.relative_to("/build/files"))
    code = compile(file.read_bytes(), path, "exec", dont_inherit=True, optimize=2)
    # The zeros say that there is no source to check against.
    file.with_suffix(".pyc").write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
    file.unlink()
"""


def compiled(files: Mapping[str, bytes]) -> Files:
    """The same files, with a .pyc in place of each .py."""

    def make(work: Path) -> bytes:
        in_pyodide(work, _COMPILE, "none", "compile Python for the page")
        return archive.joined(read_files(work / "files"))

    inputs = {f"files/{path}": content for path, content in files.items()}
    return archive.split(
        cached(
            "bytecode",
            inputs | {"how": f"{PYODIDE}{_COMPILE}".encode() + _RUNNER.read_bytes()},
            make,
        )
    )


def in_pyodide(work: Path, code: str, library: str, what: str) -> str:
    """Run Python in Pyodide under Node, with `work` as /build and a library folder within it."""
    (work / "main.py").write_text(code, encoding="utf-8")
    paths = _RUNNER, unpacked(PYODIDE), work, library
    return run([program("node"), *map(str, paths)], what)
