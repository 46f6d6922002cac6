"""The page's `sitecustomize`: it runs before Pyodide's own imports, and makes all imports quicker.

It says where each module of the start-up lies. Searching folders would take a twentieth longer.
"""

import gc
import sys
from importlib.machinery import ModuleSpec
from importlib.util import LazyLoader, spec_from_file_location

FILES: dict[str, str] = {}  # by module; the build fills it in
FOLDER = __file__.rpartition("/")[0]
# Libraries import these for what the page seldom does, so they are run on first use.
SELDOM_USED = ("_colorize", "ipaddress", "pickle", "platform")


class Finder:
    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        file = FILES.get(name)
        spec = spec_from_file_location(name, f"{FOLDER}/{file}") if file else None
        if spec and spec.loader and name in SELDOM_USED:
            spec.loader = LazyLoader(spec.loader)
        return spec


gc.disable()  # until the imports are done: what they make stays for good
sys.meta_path.insert(0, Finder())
