"""The simulated data sets.

An id and a seed fix a sample for good, so no name or figure in a released recipe may change.
"""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from featrace.messages import N_


class Column(NamedTuple):
    """A normal variable, kept in a believable range and rounded to a multiple of `step`."""

    name: str
    unit: str
    mean: float
    spread: float
    step: float
    low: float = -inf
    high: float = inf
    plus: tuple[str, ...] = ()  # earlier columns that are added to this one


class Recipe(NamedTuple):
    title: str
    story: str
    features: tuple[Column, ...]
    target: Column  # its spread is that of the noise
    effects: Mapping[str, float]  # on the target, for each unit of a true feature
    rows: int = 200
    width: int = 8  # features, unless the settings ask for more


def filler(number: int) -> Column:
    """A feature beyond those that a recipe names. It has nothing to do with the target."""
    return Column(f"x{number}", N_("a random reading"), 50, 10, 0.1)


FEW = Recipe(
    N_("Few useful features"),
    N_("Each row is a student. What predicts the exam score?"),
    (
        Column("height", N_("cm"), 170, 9, 1, 140, 205),
        Column("study", N_("hours a week"), 10, 3, 0.5, 0),
        Column("bus", N_("minutes to school"), 25, 8, 1, 1),
        Column("phone", N_("hours a day"), 4, 1.2, 0.1, 0),
        Column("pets", N_("pets at home"), 1.5, 1, 1, 0),
        Column("sleep", N_("hours a night"), 7.5, 0.9, 0.1, 4, 11),
        Column("music", N_("hours a week"), 9, 3, 0.5, 0),
        Column("pulse", N_("beats a minute"), 72, 8, 1, 45),
    ),
    Column("score", N_("points out of 100"), 60, 5, 1, 0, 100),
    {"study": 2.5, "phone": -3.75, "sleep": 3.75},
)

MOST = Recipe(
    N_("Most features useful"),
    N_("Each row is an orchard. What predicts the apple harvest?"),
    (
        Column("rain", N_("mm a year"), 750, 100, 1, 300),
        Column("sun", N_("hours a year"), 1800, 200, 10, 900),
        Column("soil", N_("cm deep"), 80, 15, 1, 20),
        Column("frost", N_("nights in spring"), 9, 3, 1, 0),
        Column("road", N_("km to the main road"), 6, 2, 0.1, 0.1),
        Column("bees", N_("hives"), 12, 4, 1, 0),
        Column("pests", N_("moths in a trap"), 30, 10, 1, 0),
        Column("feed", N_("kg of fertiliser a hectare"), 120, 30, 5, 0),
    ),
    Column("harvest", N_("tonnes a hectare"), 40, 2.8, 0.1, 0),
    {
        "rain": 0.04,
        "sun": 0.018,
        "soil": 0.16,
        "frost": -1.05,
        "bees": 0.55,
        "pests": -0.28,
        "feed": 0.065,
    },
)

STAND_IN = Recipe(
    N_("A redundant stand-in"),
    N_("Each row is a house. What predicts its price?"),
    (
        Column("area", N_("square metres"), 170, 30, 1, 60),
        Column("beds", N_("bedrooms"), 3.5, 0.85, 1, 1, 7),
        Column("baths", N_("bathrooms"), 2.75, 0.9, 0.5, 1, 5),
        Column("rooms", N_("of every kind"), 3, 0.41, 1, 1, 5, plus=("beds", "baths")),
        Column("age", N_("years"), 40, 14, 1, 0),
        Column("lot", N_("square metres"), 700, 140, 10, 300),
        Column("garage", N_("parking places"), 1.4, 0.7, 1, 0, 3),
        Column("transit", N_("minutes to a station"), 15, 5, 1, 1),
    ),
    Column("price", N_("thousand dollars"), 450, 30, 1, 20),
    {"area": 1.33, "beds": 44.5, "baths": 46},
)

PAIR = Recipe(
    N_("A pair that works together"),
    N_("Each row is a shop. What predicts next year's profit?"),
    (
        Column("staff", N_("employees"), 12, 3, 1, 2),
        Column("sales", N_("thousand dollars"), 2000, 440, 1, 500),
        Column("costs", N_("thousand dollars"), -160, 25, 1, plus=("sales",)),
        Column("rating", N_("stars out of 5"), 3.8, 0.4, 0.1, 1, 5),
        Column("floor", N_("square metres"), 400, 90, 5, 80),
        Column("rivals", N_("shops nearby"), 6, 2, 1, 0),
        Column("age", N_("years"), 18, 6, 1, 1),
        Column("hours", N_("open each week"), 66, 9, 1, 30),
    ),
    Column("profit", N_("thousand dollars"), 165, 12.5, 1),
    {"sales": 0.7, "costs": -0.7, "rating": 50, "rivals": -7.5},
)

CROWD = STAND_IN._replace(
    title=N_("A stand-in in a crowd"),
    story=N_("Each row is a house, with many useless facts about it. What predicts its value?"),
    features=(
        *STAND_IN.features[:3],
        Column("rooms", N_("of every kind"), 3, 0.6, 1, 1, 5, plus=("beds", "baths")),
        *STAND_IN.features[4:],
        Column("trees", N_("trees in the garden"), 5, 2, 1, 0),
        Column("school", N_("minutes to school"), 14, 4, 1, 1),
        Column("street", N_("house number"), 120, 40, 1, 1),
        Column("fence", N_("cm high"), 140, 30, 5, 0),
    ),
    target=STAND_IN.target._replace(name="value", spread=26),
    width=12,
)

NOISE = Recipe(
    N_("Nothing but noise"),
    N_("Every column is a random reading. What predicts y?"),
    (),
    filler(0)._replace(name="y"),
    {},
    rows=50,
    width=30,
)

RECIPES = {
    "few": FEW,
    "most": MOST,
    "stand-in": STAND_IN,
    "pair": PAIR,
    "crowd": CROWD,
    "noise": NOISE,
}
