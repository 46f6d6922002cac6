"""Imports that the runtime makes at start and the page never uses: sockets, zips, processes.

The modules that only these reach are then never imported, so they are never shipped.
A rewrite earns its place by saving at least 1% of the start-up's time or bytes, or a pause.
"""

from pathlib import Path

from featrace.site.rewrites import Rewrite, rewritten

REPLACED = {
    "pyodide/_package_loader.py": (
        'from pathlib import Path\nSITE_PACKAGES, DSO_DIR = Path("/app"), Path("/usr/lib")\n'
        "def init_loaded_packages(): pass\n"
    ),
    "pyscript/__init__.py": "from pyscript.context import document, window\n",
    # This only attaches docstrings.
    "numpy/_core/_add_newdocs.py": "",
    # openpyxl's circular imports resolve only in this order, which its own __init__ saw to.
    "openpyxl/reader/__init__.py": "import openpyxl.workbook\n",
}
REWRITTEN = {
    "asyncio/__init__.py": [
        Rewrite(
            "keep only asyncio's tasks and futures",
            "from .base_events import *",
            "from .coroutines import *\nfrom .events import *\nfrom .exceptions import *\n"
            "from .futures import *\nfrom .tasks import *\n"
            "DefaultEventLoopPolicy = events._BaseDefaultEventLoopPolicy\nrun = None\n",
            end="__all__ += unix_events.__all__",
        )
    ],
    "asyncio/events.py": [
        Rewrite(
            "give asyncio the constants that it wants from sockets and processes",
            "import signal\nimport socket\nimport subprocess\n",
            "class socket: AF_UNSPEC, AI_PASSIVE = 0, 1\nclass subprocess: PIPE = -1\n",
        )
    ],
    "asyncio/futures.py": [
        Rewrite("do without logging", "import logging\n", "class logging: DEBUG = 10\n")
    ],
    "concurrent/futures/_base.py": [
        Rewrite("do without logging", "import logging\n", ""),
        Rewrite("do without its logger", 'LOGGER = logging.getLogger("concurrent.futures")', ""),
    ],
    "openpyxl/__init__.py": [
        Rewrite(
            "let the page import openpyxl a part at a time",
            "from openpyxl.workbook import Workbook\n",
            "",
            end="import load_workbook\n",
        )
    ],
    "openpyxl/styles/builtins.py": [
        Rewrite(
            "parse only the one built-in style that reading a workbook can need",
            "('Comma', NamedStyle",
            "",
            end="fromstring(pandas_highlight)))",
        )
    ],
    "numpy/_core/_internal.py": [
        Rewrite("do without ctypes", "    import ctypes\nexcept", "    ctypes = None\nexcept")
    ],
}


def trim(library: Path) -> None:
    for path, source in REPLACED.items():
        (library / path).write_text(source, "utf-8")
    for path, rewrites in REWRITTEN.items():
        file = library / path
        file.write_text(rewritten(file.read_text("utf-8"), rewrites), "utf-8")
