"""Set up, then build, serve, test or benchmark. Needs only Python 3.11 and Node 20.

python build.py          write site/
python build.py serve    build the page and serve it
python build.py test     lint, type-check and run every test; further words go to pytest
python build.py bench    run the benchmarks; further words choose among them
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# For each command: the extra that it needs, and the module that it hands over to.
COMMANDS = {
    "site": ("", ["featrace", "build", "site"]),
    "serve": ("", ["featrace", "serve"]),
    "test": ("test", ["tools.check"]),
    "bench": ("bench", ["benchmarks"]),
}


def install(extra: str) -> None:
    """Install into .venv, unless that has been done for this folder and pyproject.toml."""
    stamp = VENV / f"installed-{extra or 'bare'}"
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text(encoding='utf-8')}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    print("Setting up .venv", file=sys.stderr)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):  # absent, or left half made
        venv.create(VENV, symlinks=os.name != "nt", with_pip=True)
    target = f".[{extra}]" if extra else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", target], cwd=ROOT):
        sys.exit("The packages could not be installed; the cause is above.")
    stamp.write_text(wanted, encoding="utf-8")


def main(command: str = "site", *rest: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("featrace needs Python 3.11 or later.")
    if command not in COMMANDS:
        print(__doc__)
        return 0 if command in ("-h", "--help") else 2
    extra, module = COMMANDS[command]
    install(extra)
    handover = [str(PYTHON), "-m", *module, *rest]
    os.chdir(ROOT)
    if os.name != "nt":  # so that a signal to this process reaches the server
        os.execv(PYTHON, handover)
    return subprocess.call(handover)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
