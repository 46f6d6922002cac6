"""Best subsets of linear models: score every model, or prune where that is quicker."""

from featrace.engine.linear.factors import Factors
from featrace.engine.subsets.branch_and_bound import BranchAndBound
from featrace.engine.subsets.exhaustive import score_every_model
from featrace.engine.subsets.tally import Tally
from featrace.jobs import Job

UNPRUNED = 16  # with up to this many free features, every model is scored


def score_subsets(factors: Factors, tally: Tally) -> Job[None]:
    judge, bits = tally.judge, tally.keys.bits
    # With as many columns as rows, the large models all fit perfectly and so bound nothing.
    if judge.rule.held_out or len(bits) <= UNPRUNED or sum(judge.widths) >= judge.rows - 1:
        return score_every_model(factors, bits, tally.add)
    tally.pruned = True
    return BranchAndBound(factors, tally.cost, tally.leaders).run(bits)
