"""A result computes some things on first use, by when the caller may have changed X or y."""

from weakref import WeakKeyDictionary

import numpy as np

from featrace.data.dataset import Dataset
from featrace.messages import InputError

MOST_COPIED = 64_000_000  # bytes; a larger X is watched, so that a race needs little memory
_fingerprints: WeakKeyDictionary[Dataset, bytes] = WeakKeyDictionary()


def guarded(dataset: Dataset) -> Dataset:
    """The same rows, which the caller cannot change unnoticed."""
    large = dataset.X.nbytes > MOST_COPIED
    X, y = dataset.X if large else dataset.X.copy("K"), dataset.y.copy()
    own = object.__new__(type(dataset))  # dataclasses.replace would take 2% of a small race
    vars(own).update(vars(dataset), X=X, y=y)
    if large:
        _fingerprints[own] = _fingerprint(own)
    return own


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
