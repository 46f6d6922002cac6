"""`help()` on any public name is enough to use it."""

import doctest
import inspect
import re

import pytest

import featrace
from featrace.api.mappings import LassoResult, StabilityResult, SubsetsResult
from featrace.api.options import DEFAULTS
from featrace.engine.rules import RULES
from featrace.selector import StepwiseSelector

PUBLIC = {name: getattr(featrace, name) for name in featrace.__all__ if name != "__version__"}
PUBLIC["StepwiseSelector"] = StepwiseSelector
PUBLIC |= {one.__name__: one for one in (LassoResult, StabilityResult, SubsetsResult)}
CALLED = [name for name in PUBLIC if not name.endswith(("Error", "Result", "Selection"))]


def documented(thing):
    return re.findall(r"^(\w+) : ", inspect.getdoc(thing), re.MULTILINE)


@pytest.mark.parametrize("name", PUBLIC)
def test_the_examples_run(name):
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    for test in doctest.DocTestFinder().find(PUBLIC[name], name, globs={}):
        runner.run(test)
    assert runner.tries > 0
    assert runner.failures == 0


@pytest.mark.parametrize("name", CALLED)
def test_every_parameter_is_documented_in_order(name):
    parameters = list(inspect.signature(PUBLIC[name]).parameters)
    assert documented(PUBLIC[name])[: len(parameters)] == parameters


def test_every_attribute_is_documented():
    sample = featrace.simulate("few")
    selector = StepwiseSelector().fit(sample.X, sample.y)
    assert set(vars(selector)) <= set(documented(StepwiseSelector))
    for result in (featrace.race(sample), featrace.select(sample)):
        listed = documented(type(result))
        for name in dir(result):
            member = getattr(type(result), name, None)
            assert name.startswith("_") or name in listed or (member and member.__doc__), name


def test_the_selector_takes_the_options_of_select():
    parameters = inspect.signature(featrace.select).parameters
    assert set(DEFAULTS) < set(parameters)
    defaults = {n: p.default for n, p in parameters.items() if n not in ("X", "y", "names")}
    assert StepwiseSelector().get_params() == defaults


def test_every_rule_is_named():
    assert [rule for rule in RULES if f'"{rule}"' not in featrace.race.__doc__] == []
