"""`python build.py bench [NAME ...]` prints the figures behind docs/performance.md."""

import os
import sys
from importlib import import_module

USUAL = ("startup", "engine", "textbook", "logistic", "stability", "commands", "features", "pauses")
NAMES = (*USUAL, "intervals")  # that one takes ten minutes

# One thread, for us and for the peers, with the BLAS kernel that the processor would choose.
os.environ |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
    os.environ.pop(name, None)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {min(unknown)!r}. Choose from {', '.join(NAMES)}.")
for name in sys.argv[1:] or USUAL:
    import_module(f"benchmarks.{name}").main()
