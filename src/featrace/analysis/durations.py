"""How long a job will take, from the table's shape alone, and what would shorten it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from featrace.analysis.fold_plans import FOLDS
from featrace.analysis.named_race import Problem
from featrace.engine.family import Family, Shape, family_named
from featrace.engine.rules import CV, RULES
from featrace.messages import Counted, Joined, Message, in_quotes

Kind = Literal["method", "race", "nested race", "subsets", "lasso"]

BROWSER = 8.0  # how many times slower the page is: its numpy has no BLAS
LONG = 60  # seconds
CRAWL = 500  # cells × folds in a second: no race is slower, which spares small ones an estimate


class _Plan(NamedTuple):
    family: type[Family]
    kind: Kind
    shape: Shape
    repeats: int

    def seconds(self) -> float:
        family, kind, shape, repeats = self
        if kind == "subsets" and len(shape.widths) > family.subset_limit(held_out=shape.held_out):
            return 0.0  # it is refused at once
        if kind == "method":
            return repeats * family.seconds("race", shape) / 2
        if kind != "nested race":
            return repeats * family.seconds(kind, shape)
        part = shape._replace(rows=shape.rows - shape.rows // shape.folds, folds=FOLDS)
        lasso = family.seconds("lasso", part) if family.has_lasso else 0  # it is compared
        inner = family.seconds("race", part) + lasso
        return repeats * (family.seconds("race", shape) + shape.folds * inner)

    def reshaped(self, **changes: object) -> "_Plan":
        return self._replace(shape=self.shape._replace(**changes))  # type: ignore[arg-type]


def seconds(problem: Problem, job: Kind, *, slowdown: float = 1.0, repeats: int = 1) -> float:
    """Good to a factor of about three."""
    return slowdown * _plan(problem, job, repeats).seconds()


def slow_warning(
    problem: Problem, job: Kind, *, slowdown: float = 1.0, repeats: int = 1
) -> Message | None:
    """For a job of over a minute: how long, and the first way that would at least halve that."""
    cells = problem.dataset.X.size * len(problem.plan.folds.tests)
    if job in ("method", "race") and repeats == 1 and slowdown * cells <= CRAWL * LONG:
        return None
    plan = _plan(problem, job, repeats)
    expected = slowdown * plan.seconds()
    if expected <= LONG:
        return None
    warning = Message("This may take {time}.", time=_duration(expected))
    for way, cheaper in _cheaper_ways(problem, plan):
        if (shorter := slowdown * cheaper.seconds()) < expected / 2:
            then = Message("That would take {time}.", time=_duration(shorter))
            return Joined([warning, way, then])
    return warning


def _plan(problem: Problem, job: Kind, repeats: int) -> _Plan:
    dataset, plan, terms = problem
    free, kept = list(dataset.widths), []
    for place in sorted({dataset.names.index(n) for n in terms.keep if n in dataset.names})[::-1]:
        kept.append(free.pop(place))
    rule = RULES.get(terms.rule, CV)
    held_out = rule.held_out or (job == "subsets" and not rule.ranks_models)
    shape = Shape(len(dataset.y), free, kept, len(plan.folds.tests), held_out)
    return _Plan(family_named(dataset.family), job, shape, repeats)


def _cheaper_ways(problem: Problem, plan: _Plan) -> Iterator[tuple[Message, _Plan]]:
    """Those that give up least come first."""
    shape, widths = plan.shape, list(plan.shape.widths)
    fewer = plan.repeats // 4
    if fewer >= 10:
        yield Message("You could ask for {n} repeats.", n=fewer), plan._replace(repeats=fewer)
    yield Message("You could use {n} folds.", n=FOLDS), plan.reshaped(folds=FOLDS)
    yield Message("You could choose by BIC, which needs no folds."), plan.reshaped(held_out=False)
    if widths:
        names = [name for name in problem.dataset.names if name not in problem.terms.keep]
        widest = widths.index(max(widths))
        if names[widest] in problem.dataset.levels:
            way = Message(
                "You could leave out {name}, which has {n} levels.",
                name=in_quotes(names[widest]),
                n=widths[widest] + 1,
            )
            yield way, plan.reshaped(widths=widths[:widest] + widths[widest + 1 :])
    if plan.kind == "subsets":
        yield Message("You could race the three methods instead."), plan._replace(kind="race")
    half = plan.reshaped(widths=widths[1::2])
    yield Message("You could leave out half of the features."), half
    yield Message("You could use a quarter of the rows."), plan.reshaped(rows=shape.rows // 4)


def _duration(seconds: float) -> Message:
    if seconds < LONG:
        return Message("less than a minute")
    if seconds < 5400:
        return Counted("about {n} minute", "about {n} minutes", round(seconds / 60))
    return Counted("about {n} hour", "about {n} hours", round(seconds / 3600))
