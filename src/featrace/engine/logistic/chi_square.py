"""The upper tail of chi-square, as a logarithm, so that tiny p-values keep their order."""

from math import erfc, exp, lgamma, log, pi, sqrt


def log_p(statistic: float, freedom: int) -> float:
    """ln p of a likelihood-ratio test. For whole degrees of freedom the tail is a finite sum."""
    if freedom == 0 or statistic <= 0:
        return 0.0
    x = statistic / 2
    powers = [freedom / 2 - term for term in range(1, freedom // 2 + 1)]
    logs = [power * log(x) - x - lgamma(power + 1) for power in powers]
    if freedom % 2:
        logs.append(_log_erfc_of_root(x))
    largest = max(logs)
    return min(0.0, largest + log(sum(exp(term - largest) for term in logs)))


def _log_erfc_of_root(x: float) -> float:
    if x < 700:
        return log(erfc(sqrt(x)))
    # erfc would underflow, and its asymptotic series is by now exact to ten digits.
    return -x - log(pi * x) / 2 + log(1 - 1 / (2 * x) + 3 / (4 * x**2) - 15 / (8 * x**3))
