"""Feature Selection Race: forward, backward and stepwise selection on the same data."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` for this would slow `featrace --help`
if TYPE_CHECKING:
    from featrace.api import InputError, Result, Selection, lasso, race, select, simulate, subsets

__all__ = ["InputError", "Result", "Selection", "lasso", "race", "select", "simulate", "subsets"]


def __getattr__(name: str) -> object:
    """Load numpy and the engine only when a name is first used."""
    if name not in __all__:
        raise AttributeError(f"module 'featrace' has no attribute {name!r}")
    globals()[name] = found = getattr(import_module("featrace.api"), name)
    return found


def __dir__() -> list[str]:
    return __all__
