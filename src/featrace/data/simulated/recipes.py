"""The simulated data sets.

An id and a seed fix a sample for good, so no name or figure in a released recipe may change.
A name is translated only where the page shows it.
"""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from featrace.messages import N_


class Column(NamedTuple):
    """A normal variable, kept in a believable range and rounded to a multiple of `step`."""

    name: str
    meaning: str  # with its unit
    mean: float
    spread: float
    step: float
    low: float = -inf
    high: float = inf
    plus: tuple[str, ...] = ()  # earlier columns that are added to this one


class Recipe(NamedTuple):
    title: str
    question: str
    subjects: str  # what the rows are
    features: tuple[Column, ...]
    target: Column  # its spread is that of the noise
    effects: Mapping[str, float]  # on the target, for each unit of a true feature
    rows: int = 200
    width: int = 8  # features, unless the settings ask for more
    # Of a yes-or-no target. Its column is then a hidden amount, and the event is that it is over 0.
    classes: tuple[str, str] | None = None


def filler(number: int) -> Column:
    """A feature beyond those that a recipe names. It has nothing to do with the target."""
    return Column(f"x{number}", N_("a random reading"), 50, 10, 0.1)


FEW = Recipe(
    N_("Few useful features"),
    N_("What predicts a student's exam result?"),
    N_("students"),
    (
        Column(N_("height"), N_("height, in cm"), 170, 9, 1, 140, 205),
        Column(N_("study"), N_("hours of study a week"), 10, 3, 0.5, 0),
        Column(N_("bus"), N_("minutes on the bus to school"), 25, 8, 1, 1),
        Column(N_("phone"), N_("hours on the phone a day"), 4, 1.2, 0.1, 0),
        Column(N_("pets"), N_("pets at home"), 1.5, 1, 1, 0),
        Column(N_("sleep"), N_("hours of sleep a night"), 7.5, 0.9, 0.1, 4, 11),
        Column(N_("music"), N_("hours of music a week"), 9, 3, 0.5, 0),
        Column(N_("pulse"), N_("heartbeats a minute, at rest"), 72, 8, 1, 45),
    ),
    Column(N_("score"), N_("exam result, out of 100"), 60, 5, 1, 0, 100),
    {"study": 2.5, "phone": -3.75, "sleep": 3.75},
)

MOST = Recipe(
    N_("Most features useful"),
    N_("What predicts an orchard's apple harvest?"),
    N_("orchards"),
    (
        Column(N_("rain"), N_("mm of rain a year"), 750, 100, 1, 300),
        Column(N_("sun"), N_("hours of sun a year"), 1800, 200, 10, 900),
        Column(N_("soil"), N_("depth of the soil, in cm"), 80, 15, 1, 20),
        Column(N_("frost"), N_("frosty nights in spring"), 9, 3, 1, 0),
        Column(N_("road"), N_("km to the main road"), 6, 2, 0.1, 0.1),
        Column(N_("bees"), N_("beehives"), 12, 4, 1, 0),
        Column(N_("pests"), N_("moths caught in a trap"), 30, 10, 1, 0),
        Column(N_("feed"), N_("kg of fertiliser a hectare"), 120, 30, 5, 0),
    ),
    Column(N_("harvest"), N_("tonnes of apples a hectare"), 40, 2.8, 0.1, 0),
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
    N_("What predicts the price of a house?"),
    N_("houses"),
    (
        Column(N_("area"), N_("floor area, in square metres"), 170, 30, 1, 60),
        Column(N_("beds"), N_("bedrooms"), 3.5, 0.85, 1, 1, 7),
        Column(N_("baths"), N_("bathrooms"), 2.75, 0.9, 0.5, 1, 5),
        Column(N_("rooms"), N_("rooms of every kind"), 3, 0.41, 1, 1, 5, plus=("beds", "baths")),
        Column(N_("age"), N_("age, in years"), 40, 14, 1, 0),
        Column(N_("lot"), N_("land, in square metres"), 700, 140, 10, 300),
        Column(N_("garage"), N_("parking places"), 1.4, 0.7, 1, 0, 3),
        Column(N_("transit"), N_("minutes to a station"), 15, 5, 1, 1),
    ),
    Column(N_("price"), N_("in thousands of dollars"), 450, 30, 1, 20),
    {"area": 1.33, "beds": 44.5, "baths": 46},
)

PAIR = Recipe(
    N_("A pair that works together"),
    N_("What predicts a shop's profit next year?"),
    N_("shops"),
    (
        Column(N_("staff"), N_("employees"), 12, 3, 1, 2),
        Column(N_("sales"), N_("this year's sales, in thousands of dollars"), 2000, 440, 1, 500),
        Column(
            N_("costs"),
            N_("this year's costs, in thousands of dollars"),
            -160,
            25,
            1,
            plus=("sales",),
        ),
        Column(N_("rating"), N_("customers' stars, out of 5"), 3.8, 0.4, 0.1, 1, 5),
        Column(N_("floor"), N_("floor area, in square metres"), 400, 90, 5, 80),
        Column(N_("rivals"), N_("rival shops nearby"), 6, 2, 1, 0),
        Column(N_("age"), N_("age, in years"), 18, 6, 1, 1),
        Column(N_("hours"), N_("opening hours a week"), 66, 9, 1, 30),
    ),
    Column(N_("profit"), N_("next year's profit, in thousands of dollars"), 165, 12.5, 1),
    {"sales": 0.7, "costs": -0.7, "rating": 50, "rivals": -7.5},
)

CROWD = STAND_IN._replace(
    title=N_("A stand-in in a crowd"),
    question=N_("What predicts the value of a house?"),
    features=(
        *STAND_IN.features[:3],
        Column(N_("rooms"), N_("rooms of every kind"), 3, 0.6, 1, 1, 5, plus=("beds", "baths")),
        *STAND_IN.features[4:],
        Column(N_("trees"), N_("trees in the garden"), 5, 2, 1, 0),
        Column(N_("school"), N_("minutes to school"), 14, 4, 1, 1),
        Column(N_("street"), N_("house number"), 120, 40, 1, 1),
        Column(N_("fence"), N_("height of the fence, in cm"), 140, 30, 5, 0),
    ),
    target=STAND_IN.target._replace(name=N_("value"), spread=26),
    width=12,
)

NOISE = Recipe(
    N_("Nothing but noise"),
    N_("Can random readings predict another one, y?"),
    N_("rows"),
    (),
    filler(0)._replace(name="y"),
    {},
    rows=50,
    width=30,
)

YES_NO = Recipe(
    N_("A yes-or-no question"),
    N_("What predicts whether a seedling survives?"),
    N_("seedlings"),
    (
        Column(N_("height"), N_("height, in cm"), 30, 7, 1, 8),
        Column(N_("water"), N_("litres of water a week"), 5, 1.4, 0.1, 0.5),
        Column(N_("leaves"), N_("leaves when planted"), 14, 4, 1, 2),
        Column(N_("weeds"), N_("weeds within a metre"), 10, 3, 1, 0),
        Column(N_("slope"), N_("slope of the ground, in degrees"), 12, 4, 1, 0),
        Column(N_("roots"), N_("length of the roots, in cm"), 20, 5, 1, 5),
        Column(N_("path"), N_("metres to the nearest path"), 40, 12, 1, 1),
        Column(N_("stones"), N_("stones in the planting hole"), 7, 2, 1, 0),
    ),
    Column(N_("survives"), N_("whether it is alive a year later"), 0.2, 1, 0.1),
    {"water": 0.75, "weeds": -0.25, "roots": 0.14},
    classes=(N_("no"), N_("yes")),
)

RECIPES = {
    "few": FEW,
    "most": MOST,
    "stand-in": STAND_IN,
    "pair": PAIR,
    "crowd": CROWD,
    "noise": NOISE,
    "yes-no": YES_NO,
}
