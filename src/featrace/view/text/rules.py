"""How each kind of rule is put into words. The blanks are filled by `say`."""

from collections.abc import Mapping
from typing import NamedTuple

from featrace.engine.rules import Judge, Rule
from featrace.engine.search import METHODS
from featrace.messages import N_, _
from featrace.view.text.names import rule_name
from featrace.view.text.numbers import plain


class Wording(NamedTuple):
    demand: str  # the rule in a phrase
    chips: str  # what their numbers are
    adds: str
    removes: str
    stops: Mapping[str, tuple[str, ...]]  # by method: why, and then perhaps a shorter form


_CHANGE = N_("A chip's number is what adding or removing that feature would do to {rule}.")
_LOWERED = Wording(
    demand=N_("a move must lower {rule}"),
    chips=_CHANGE,
    adds=N_("{method} adds {name}: at {x}, it improves {rule} the most."),
    removes=N_("{method} removes {name}: at {x}, it improves {rule} the most."),
    stops=dict.fromkeys(METHODS, (N_("no move improves {rule}"),)),
)
_RAISED = _LOWERED._replace(demand=N_("a move must raise {rule}"))
_WITH_THRESHOLDS = {
    "cv": Wording(
        demand=N_("a feature must add {t} to the model's score (CV R²)"),
        chips=N_("A chip's number is what adding or removing that feature would do to the score."),
        adds=N_("{method} adds {name}: {x} is the largest gain, and over {t}."),
        removes=N_("{method} removes {name}: {x} is its best number, and no loss of over {t}."),
        stops={
            "forward": (N_("no addition gains over {t}"), N_("no gain is over {t}")),
            "backward": (N_("every removal costs over {t}"), N_("every cost is over {t}")),
            "stepwise": (N_("no addition or removal passes {t}"), N_("no move passes {t}")),
        },
    ),
    "p": Wording(
        demand=N_("a feature needs a p-value under {t}"),
        chips=N_("Each number is the p-value of that feature, given the others in the model."),
        adds=N_("{method} adds {name}: {x} is the smallest, and under {t}."),
        removes=N_("{method} removes {name}: {x} is the largest, and over {t}."),
        stops={
            "forward": (N_("no addition has p under {t}"),),
            "backward": (N_("no feature has p over {t}"),),
            "stepwise": (N_("no p is on the wrong side of {t}"),),
        },
    ),
}


def wording(rule: Rule) -> Wording:
    return _WITH_THRESHOLDS.get(rule.name, _RAISED if rule.higher_is_better else _LOWERED)


def say(sentence: str, judge: Judge, **fields: str) -> str:
    """A sentence of a wording, in the page's language, with the rule's name and threshold."""
    return _(sentence, rule=rule_name(judge.rule), t=plain(judge.threshold), **fields)


def demand(judge: Judge) -> str:
    return say(wording(judge.rule).demand, judge)


def chip_meaning(judge: Judge) -> str:
    return say(wording(judge.rule).chips, judge)
