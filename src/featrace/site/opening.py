"""Run as a program: play the opening race, and print every module that it has imported."""

import sys
from importlib import import_module
from unittest.mock import MagicMock

# The page's own modules are imported too, without the browser or the build that they expect.
for absent in ("pyscript", "pyscript.ffi", "pyodide", "pyodide.ffi", "featrace.page.bundles"):
    sys.modules[absent] = MagicMock()
import_module("featrace.page.events")

from featrace.lab.controller import Controller  # noqa: E402
from featrace.view.html import frame  # noqa: E402

for embed in (False, True):
    controller = Controller(embed=embed)
    # The lab has fetched the rest of our code by the finish. The embed never does.
    for fragment in ("", "step=1", "step=999") if embed else ("", "step=1"):
        controller.open(fragment)
        frame.draw(controller.scene)
        controller.finish_work()
        for skeleton in frame.draw(controller.scene).skeletons.values():
            skeleton.draw()
print(*sys.modules)
