"""The licence notices of the software and data inside the site."""

from pathlib import Path

from featrace.site.downloads import NUMPY, PURE_WHEELS, PYODIDE, PYSCRIPT, unpacked

_HERE = Path(__file__).with_name("licences")


def notices() -> str:
    sections = {
        "The runtime and its parts": _HERE / "runtime.txt",
        f"Pyodide {PYODIDE.version} and hiwire": _HERE / "MPL-2.0.txt",
        "Python": _HERE / "Python.txt",
        f"PyScript {PYSCRIPT.version} and polyscript": unpacked(PYSCRIPT) / "LICENSE",
        "The example tables": _HERE.parents[1] / "data" / "examples" / "NOTICE",
    }
    for pin in (NUMPY, *PURE_WHEELS):
        (info,) = unpacked(pin).glob("*.dist-info")
        files = [file for file in info.rglob("*") if file.is_file() and _is_notice(file, info)]
        if not files:
            raise FileNotFoundError(f"{pin.name} has no licence file")
        for file in sorted(files, key=Path.as_posix):
            sections[f"{pin.name} {pin.version}: {file.relative_to(info).as_posix()}"] = file
    rule = "=" * 79
    return "\n\n".join(
        f"{rule}\n{title}\n{rule}\n\n{file.read_text('utf-8').strip()}"
        for title, file in sections.items()
    )


def _is_notice(file: Path, info: Path) -> bool:
    return file.relative_to(info).as_posix().upper().startswith(("LICEN", "AUTHORS"))
