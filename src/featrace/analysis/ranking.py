"""The figure by which a race's models are set side by side."""

from featrace.engine.race import Race
from featrace.engine.rules import CV, Rule
from featrace.engine.search import Look


def ranking_rule(race: Race) -> Rule:
    """A p-value belongs to a move, not to a model, so under that rule it is CV R²."""
    return race.judge.rule if race.judge.rule.ranks_models else CV


def figure(race: Race, look: Look) -> float:
    return float(look.judgement.values[-1]) if race.judge.rule.ranks_models else look.cv_r2
