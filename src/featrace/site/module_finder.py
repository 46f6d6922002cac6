"""The page's `sitecustomize`: it tells Python where each module of the start-up lies.

Searching folders for them would cost a twentieth of the start-up's time.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

FILES: dict[str, str] = {}  # by module; the build fills it in
FOLDER = __file__.rpartition("/")[0]


class Finder:
    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        file = FILES.get(name)
        return spec_from_file_location(name, f"{FOLDER}/{file}") if file else None


sys.meta_path.insert(0, Finder())
