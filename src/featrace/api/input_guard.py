"""A result computes some things on first use, by when the caller may have changed X or y."""

from weakref import WeakKeyDictionary

import numpy as np

from featrace.data.dataset import Dataset
from featrace.messages import InputError

MOST_COPIED = 64_000_000  # bytes; a larger X is watched, so that a race needs little memory
_fingerprints: WeakKeyDictionary[Dataset, bytes] = WeakKeyDictionary()


def guarded(dataset: Dataset) -> Dataset:
    """Give a data set that no one else holds rows which the caller cannot change unnoticed."""
    object.__setattr__(dataset, "y", dataset.y.copy())  # a second data set costs 2% of a small race
    if dataset.X.nbytes > MOST_COPIED:
        _fingerprints[dataset] = _fingerprint(dataset)
    else:
        object.__setattr__(dataset, "X", dataset.X.copy("K"))
    return dataset


def check_unchanged(dataset: Dataset) -> None:
    if dataset in _fingerprints and _fingerprints[dataset] != _fingerprint(dataset):
        raise InputError(
            "X has changed since the race, and was too large to copy. Race it again, or race "
            "X.copy()."
        )


def _fingerprint(dataset: Dataset) -> bytes:
    """Each column's sum, with a different weight for each row."""
    sums: bytes = np.einsum("r,rc->c", np.cos(np.arange(len(dataset.y))), dataset.X).tobytes()
    return sums
