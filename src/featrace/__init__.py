"""Feature Selection Race: forward, backward and stepwise selection on the same data.

`race` runs all three methods and `select` runs one. `stability` repeats them on resamples,
`subsets` and `lasso` are the alternatives, and `simulate` draws data whose truth is known.
For a scikit-learn pipeline, import `StepwiseSelector` from `featrace.selector`.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` for this would slow `featrace --help`
if TYPE_CHECKING:
    from featrace.api import InputError, lasso, race, select, simulate, stability, subsets
    from featrace.api.results import Result, Selection
    from featrace.version import __version__

__all__ = [
    "InputError",
    "Result",
    "Selection",
    "__version__",
    "lasso",
    "race",
    "select",
    "simulate",
    "stability",
    "subsets",
]


def __getattr__(name: str) -> object:
    """Load numpy and the engine only when a name is first used."""
    if name not in __all__:
        raise AttributeError(f"module 'featrace' has no attribute {name!r}")
    module = "featrace.version" if name == "__version__" else "featrace.api"
    globals()[name] = found = getattr(import_module(module), name)
    return found


def __dir__() -> list[str]:
    return __all__
