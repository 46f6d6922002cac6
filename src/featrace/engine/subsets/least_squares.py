"""Best subsets of linear models: score every model, or prune where that is quicker."""

from featrace.engine.linear.costs import prunes
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.first_sweep import independent
from featrace.engine.subsets.branch_and_bound import BranchAndBound
from featrace.engine.subsets.every_model import score_every_model
from featrace.engine.subsets.standings import Standings
from featrace.jobs import Job


def score_subsets(factors: Factors, standings: Standings) -> Job[None]:
    judge, bits = standings.judge, standings.keys.bits
    held_out, columns = judge.rule.held_out, sum(judge.widths)
    pruning = prunes(held_out, len(bits), columns, judge.rows)
    if not pruning and standings.only_best and standings.listed is None and not held_out:
        # With so few features, pruning is sure to pay only if each is one independent column.
        pruning = columns == len(judge.widths) and independent(factors.train, columns + 1)
    if not pruning:
        return score_every_model(factors, bits, standings.add)
    standings.pruned = True
    return BranchAndBound(factors, standings.cost, standings.leaders).run(bits)
