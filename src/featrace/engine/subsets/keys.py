"""A model as one integer, with a bit for each free feature."""

from itertools import compress


class Keys:
    """The leftmost feature has the highest bit, so a greater key is a model further left."""

    def __init__(self, features: frozenset[int], keep: frozenset[int]) -> None:
        free = sorted(features - keep)
        self.keep, self.count = keep, 1 << len(free)
        self.bits = {feature: self.count >> (place + 1) for place, feature in enumerate(free)}

    def key(self, features: frozenset[int]) -> int:
        return sum(self.bits.get(feature, 0) for feature in features)

    def model(self, key: int) -> frozenset[int]:
        return self.keep.union(compress(self.bits, map(key.__and__, self.bits.values())))
