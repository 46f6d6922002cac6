"""Edits to the pinned runtime's text, which fail clearly when a new version no longer fits."""

from typing import NamedTuple

from featrace.messages import InputError


class Rewrite(NamedTuple):
    purpose: str
    start: str  # occurs exactly once
    new: str  # replaces everything from `start` to the end of the next `end`
    end: str = ""


def rewritten(source: str, rewrites: list[Rewrite]) -> str:
    for purpose, start, new, end in rewrites:
        before, _, rest = source.partition(start)
        if source.count(start) != 1 or end not in rest:
            raise InputError(
                f"This version of the runtime no longer fits the rewrite that is to {purpose}. "
                "Update it in featrace/site/javascript_rewrites.py or python_rewrites.py."
            )
        source = before + new + rest[rest.index(end) + len(end) :]
    return source
