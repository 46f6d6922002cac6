"""The part of the page's state that a link holds."""

from typing import NamedTuple

from featrace.analysis.fold_plans import FOLDS
from featrace.analysis.named_race import Terms
from featrace.analysis.simulation import Setup
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import Population
from featrace.lab.choices import Chosen

EMBED_DATA = ("few", "most", "stand-in", "pair")


class Chip(NamedTuple):
    method: str
    feature: int


class LessonPlace(NamedTuple):
    lesson: str
    step: int  # from 0


class State(NamedTuple):
    data: str = "few"  # a simulated data set, a table that is on offer, or the user's own
    seed: int = 1  # of the sample, or of a table's folds
    step: int = 0
    tab: str = "race"
    predict: bool = False
    lang: str = "en"
    rows: int | None = None  # None: the data set's own
    features: int | None = None
    noise: float = 1.0
    folds: int = FOLDS
    rule: str = "cv"
    threshold: float | None = None  # None: the rule's own
    chip: Chip | None = None  # whose details are open
    chart: bool = False  # the course is drawn against the work done, not the size
    samples: int = 0  # how many to race under Many samples
    mine: frozenset[int] = frozenset()  # the student's own model
    tried: int = 1  # models that the student has scored
    zoom: bool = False  # under All models, show only the best
    sheet: str | None = None  # the worksheet, or its key, in place of the lab
    sizes: bool = False  # under All models, the charts by size are open
    you: bool = False  # the student races too
    lesson: LessonPlace | None = None
    copies: int = 1  # worksheets in a class set
    chosen: Chosen = ()  # about a table that is on offer, where it differs from the usual

    @property
    def simulated(self) -> bool:
        return self.data in RECIPES

    @property
    def setup(self) -> Setup:
        """Of a simulated data set."""
        recipe = RECIPES[self.data]
        population = Population(self.data, self.features or recipe.width, self.noise)
        terms = Terms(self.rule, self.threshold)
        return Setup(population, self.rows or recipe.rows, self.folds, terms)
