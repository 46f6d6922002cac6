"""Best subsets of linear models: score every model, or prune where that is quicker."""

from featrace.engine.linear.costs import prunes
from featrace.engine.linear.factors import Factors
from featrace.engine.subsets.branch_and_bound import BranchAndBound
from featrace.engine.subsets.every_model import score_every_model
from featrace.engine.subsets.standings import Standings
from featrace.jobs import Job


def score_subsets(factors: Factors, standings: Standings) -> Job[None]:
    judge, bits = standings.judge, standings.keys.bits
    if not prunes(judge.rule.held_out, len(bits), sum(judge.widths), judge.rows):
        return score_every_model(factors, bits, standings.add)
    standings.pruned = True
    return BranchAndBound(factors, standings.cost, standings.leaders).run(bits)
