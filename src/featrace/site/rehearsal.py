"""Runs inside Pyodide at build time, to find the library modules that each stage needs.

It imports what our code imports, and does the things that make a library import more.
It never runs our code, so its result outlives a change to that.
"""

import asyncio
import json
import sys
from importlib import import_module
from pathlib import Path

LIBRARY = "/build/library/"


def use_numpy() -> None:
    import numpy as np

    numbers = np.arange(4.0)
    str((numbers.sum(), numbers.std(), numbers.clip(0, 1), numbers, numbers.dtype.name))


def use_traceback() -> None:
    import traceback

    try:
        raise RuntimeError("The loader shows a traceback if Python cannot start.")
    except RuntimeError:
        traceback.format_exc()


def use_csv() -> None:
    "text".encode("utf-8-sig")


def use_charset_normalizer() -> None:
    # Which codec a file needs is known only when it arrives.
    import_package("encodings")
    import_package("charset_normalizer")


def use_openpyxl() -> None:
    from openpyxl.reader.excel import load_workbook

    for read_only in (True, False):
        list(load_workbook("/build/workbook.xlsx", read_only=read_only).active.values)


USES = {
    "numpy": use_numpy,
    "traceback": use_traceback,
    "csv": use_csv,
    "charset_normalizer": use_charset_normalizer,
    "openpyxl": use_openpyxl,
}


def import_package(name: str) -> None:
    for file in sorted(Path(LIBRARY, name).glob("*.py")):
        if file.stem not in ("__init__", "__main__", "mbcs", "oem", "_win_cp_codecs"):
            import_module(f"{name}.{file.stem}")


def imported() -> set[str]:
    modules = [module for module in sys.modules.values() if isinstance(module, type(sys))]
    specs = [vars(module).get("__spec__") for module in modules]
    return {spec.origin.removeprefix(LIBRARY) for spec in specs if spec and spec.has_location}


async def main() -> None:
    await asyncio.sleep(0)
    seen = imported()
    stages = {"interpreter": sorted(seen)}
    for stage, names in json.loads(Path("/build/wanted.json").read_text()).items():
        for name in names:
            import_module(name)
        for package in sorted({name.partition(".")[0] for name in names} & USES.keys()):
            USES[package]()
        stages[stage] = sorted(imported() - seen)
        seen.update(stages[stage])
    print(json.dumps(stages))
