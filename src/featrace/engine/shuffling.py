"""Random numbers and shuffles that a seed fixes for good, and that match scikit-learn's."""

from collections.abc import Sequence
from threading import local

import numpy as np

from featrace.engine.arrays import Ints
from featrace.engine.slices import in_one_slice, per_slice
from featrace.jobs import Job

SHUFFLING = 40  # one value takes as long as so many multiplications
_thread = local()


def stream(seed: int | Sequence[int]) -> "np.random.RandomState":
    """Random numbers, until the next call or yield. RandomState promises the same ones for good."""
    if not hasattr(_thread, "random"):  # making one costs as much as half a small race
        _thread.random = np.random.RandomState(0)
    random: np.random.RandomState = _thread.random
    random.seed(seed)
    return random


def shuffle_each(packs: Sequence[Ints], seed: int) -> Job[None]:
    """In place, as one `RandomState(seed)` would shuffle them in turn.

    Its `shuffle` swaps each place, from the top down, with a random one that is no higher. It
    cannot pause, so a pack that is too long has its top swaps made here.
    """
    pauses = not in_one_slice(SHUFFLING * max(map(len, packs)))
    random = np.random.RandomState(seed) if pauses else stream(seed)
    for pack in packs:
        top = len(pack)
        while top > 1 and not in_one_slice(SHUFFLING * top):
            places = top - 1 - np.arange(min(top - 1, per_slice(10 * SHUFFLING)))
            _swap_in_turn(pack, places, random.randint(0, places + 1))
            top -= len(places)
            yield 0
        random.shuffle(pack[:top])


def _swap_in_turn(pack: Ints, places: Ints, partners: Ints) -> None:
    """Each round makes the swaps that no earlier one stands in the way of."""
    highest = np.empty(len(pack), np.intp)  # of the waiting places that have this partner
    while len(places):
        highest[places] = highest[partners] = 0
        np.maximum.at(highest, partners, places)
        free = (highest[partners] == places) & (highest[places] <= places)
        one, other = places[free], partners[free]
        pack[one], pack[other] = pack[other], pack[one]
        places, partners = places[~free], partners[~free]
