"""`python build.py test`: lint, types, the direction of imports, and then every test."""

import os
import subprocess
import sys
from pathlib import Path

from tests.reference import REFERENCE, cases
from tools import browsers


def main() -> int:
    found = {
        "Chromium": browsers.ensure_chromium(),
        "Firefox": browsers.firefox(),
        "WebKit": browsers.webkit(),
    }
    for name, path in found.items():
        print(f"{name}: {path or 'not installed, so its tests are skipped'}", flush=True)
    if os.environ.get("FEATRACE_ALL_BROWSERS") and not all(found.values()):
        sys.exit("FEATRACE_ALL_BROWSERS is set, and a browser is missing.")
    if REFERENCE.parent.is_dir():  # then the comparisons with R may not be skipped
        if not cases():
            sys.exit(f"{REFERENCE.parent} is there, but {REFERENCE} has no expected answers.")
        os.environ["FEATRACE_REFERENCE"] = "1"
    steps = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:]],
    ]
    # The matrices are small, so BLAS threads would only fight the other test processes.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    for program, *arguments in steps:
        print("$", program, *arguments, flush=True)
        path = Path(sys.executable).with_name(program)
        if status := subprocess.call([str(path), *arguments], env=environment):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
