"""The upper tail of the F distribution, as a logarithm, so that tiny p-values keep their order."""

from math import exp, lgamma, log, log1p


def log_p(smaller_loss: float, larger_loss: float, tested: float, residual: float) -> float:
    """ln p of the partial F-test between nested models, from their residual sums of squares.

    `tested` and `residual` are the degrees of freedom of the difference and of the larger model.
    """
    if tested == 0 or larger_loss >= smaller_loss:
        return 0.0
    left, gained = larger_loss / smaller_loss, (smaller_loss - larger_loss) / smaller_loss
    a, b = residual / 2, tested / 2
    # p is the regularised incomplete beta function at `left`; its fraction converges on one side.
    if left < (a + 1) / (a + b + 2):
        return _log_beta(a, b, left, gained)
    return log1p(-exp(_log_beta(b, a, gained, left)))


def _log_beta(a: float, b: float, x: float, rest: float) -> float:
    """ln I_x(a, b), where `rest` is 1 - x: its continued fraction, by Lentz's method."""
    front = lgamma(a + b) - lgamma(a + 1) - lgamma(b) + a * log(x) + b * log(rest)
    fraction, above, below = 1.0, 1.0, 0.0
    for term in range(1, 20_000):
        m = term // 2
        top = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        numerator = top * x / ((a + term - 1) * (a + term))
        above = 1 + numerator / above or 1e-300
        below = 1 / (1 + numerator * below or 1e-300)
        fraction *= above * below
        if term % 2 and abs(above * below - 1) < 1e-15:
            break
    return front - log(fraction)
