"""The licence notices of the software and data inside the site."""

from pathlib import Path

from featrace.site import javascript_rewrites, python_rewrites, wasm_exports
from featrace.site.downloads import BROTLI, NUMPY, PURE_WHEELS, PYODIDE, PYSCRIPT, unpacked

NOTICES_FILE = "licences.txt"
FIRST_TITLE = "The runtime and its parts"
_HERE = Path(__file__).with_name("licences")


def notices() -> str:
    sections = {
        FIRST_TITLE: _HERE / "runtime.txt",
        f"Pyodide {PYODIDE.version} and hiwire": _HERE / "MPL-2.0.txt",
        "Python": _HERE / "Python.txt",
        f"PyScript {PYSCRIPT.version} and polyscript": unpacked(PYSCRIPT) / "LICENSE",
        f"{BROTLI.name} {BROTLI.version}": unpacked(BROTLI) / "LICENSE-MIT.txt",
        "The example tables": _HERE.parents[1] / "data" / "examples" / "NOTICE",
    }
    for pin in (NUMPY, *PURE_WHEELS):
        (info,) = unpacked(pin).glob("*.dist-info")
        files = [file for file in info.rglob("*") if file.is_file() and _is_notice(file, info)]
        if not files:
            raise FileNotFoundError(f"{pin.name} has no licence file")
        for file in sorted(files, key=Path.as_posix):
            sections[f"{pin.name} {pin.version}: {file.relative_to(info).as_posix()}"] = file
    texts = {title: file.read_text("utf-8") for title, file in sections.items()}
    first, *others = texts.items()
    rule = "=" * 79
    return "\n\n".join(
        f"{rule}\n{title}\n{rule}\n\n{text.strip()}"
        for title, text in (first, ("The source, and our changes to it", _changes()), *others)
    )


def _changes() -> str:
    """Every edit in full, from the tables that make them, so that none can go unlisted."""
    parts = [(_HERE / "source.txt").read_text("utf-8").format(version=PYODIDE.version)]
    for file, rewrites in (javascript_rewrites.REWRITTEN | python_rewrites.REWRITTEN).items():
        for purpose, start, new, end in rewrites:
            span = f"Replace:\n{start}" + (f"\nand all up to and including:\n{end}" if end else "")
            parts.append(f"--- {file}: to {purpose}\n{span}\nwith:\n{new or '(nothing)'}\n")
    for file, source in python_rewrites.REPLACED.items():
        parts.append(f"--- {file}\nReplace the whole file with:\n{source or '(nothing)'}\n")
    program = Path(wasm_exports.__file__).read_text("utf-8")
    parts.append(f"--- pyodide.asm.wasm and pyodide.asm.mjs: pass both through\n{program}")
    return "\n".join(parts)


def _is_notice(file: Path, info: Path) -> bool:
    return file.relative_to(info).as_posix().upper().startswith(("LICEN", "AUTHORS"))
