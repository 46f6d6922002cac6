"""Draw a sample from a recipe: the same rows on every machine, in every release."""

from dataclasses import dataclass
from math import erfc
from typing import NamedTuple
from zlib import crc32

import numpy as np

from featrace.data.dataset import Dataset
from featrace.data.simulated.recipes import RECIPES, Column, Recipe, filler
from featrace.engine.arrays import Bits, Floats

MAX_SEED = 999_999_999
FRESH_SEED, FRESH_ROWS = MAX_SEED + 1, 10_000  # the rows behind the honest score


class Population(NamedTuple):
    """What samples are drawn from."""

    data: str
    width: int
    noise: float = 1.0  # times the recipe's own


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sample(Dataset):
    population: Population
    seed: int


def columns(recipe: Recipe, width: int) -> tuple[Column, ...]:
    named = recipe.features[:width]
    return (*named, *(filler(number + 1) for number in range(len(named), width)))


def draw(population: Population, seed: int, rows: int) -> Sample:
    """A sample. More rows or features extend it, and more noise changes only its target."""
    data, width, noise = population
    recipe = RECIPES[data]
    features, target = columns(recipe, width), recipe.target
    normals = _normals([f"{data}/{column.name}" for column in (*features, target)], seed, rows)

    values: dict[str, Floats] = {}
    centres: dict[str, float] = {}
    for column, normal in zip(features, normals, strict=False):
        own = (column.mean + column.spread * normal).clip(column.low, column.high)
        values[column.name] = _rounded(sum((values[name] for name in column.plus), own), column)
        centres[column.name] = column.mean + sum(centres[name] for name in column.plus)

    # The target is built from the rounded features, so the truth is exactly what a student sees.
    chance = _logistic(normals[-1]) if recipe.classes else normals[-1]
    y = target.mean + noise * target.spread * chance
    for name, effect in recipe.effects.items():
        y += effect * (values[name] - centres[name])
    return Sample(
        population=population,
        seed=seed,
        X=np.column_stack(list(values.values())),
        y=(y > 0).astype(float)
        if recipe.classes
        else _rounded(y.clip(target.low, target.high), target),
        classes=recipe.classes,
        names=tuple(values),
        target=target.name,
        truth=tuple(name for name in values if name in recipe.effects),
    )


def _normals(streams: list[str], seed: int, rows: int) -> Floats:
    """(stream, row): SplitMix64, then Box-Muller. numpy's own streams are free to change."""
    keys = np.array([crc32(name.encode()) << 32 | seed for name in streams], dtype=np.uint64)
    counters = np.arange(1, rows + 1, dtype=np.uint64) * 0x9E3779B97F4A7C15
    bits = _mixed(_mixed(keys)[:, None] + counters)
    radius = np.sqrt(-2 * np.log(((bits >> 32) + 0.5) / 2**32))
    normals: Floats = radius * np.cos((bits & 0xFFFFFFFF) * (2 * np.pi / 2**32))
    return normals


def _logistic(normal: Floats) -> Floats:
    """Noise of the logistic shape, with a spread of 1, so that the log-odds are exactly linear."""
    below = np.array([erfc(-z / 2**0.5) / 2 for z in normal.tolist()])
    logistic: Floats = np.log(below / (1 - below)) * (3**0.5 / np.pi)
    return logistic


def _mixed(bits: Bits) -> Bits:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def _rounded(values: Floats, column: Column) -> Floats:
    """Rounding hides the last bit, in which machines may differ, and makes the CSV exact."""
    tenths = round(column.step * 10)
    rounded: Floats = np.rint(values / column.step) * tenths / 10 + 0.0  # + 0.0: no negative zero
    return rounded
