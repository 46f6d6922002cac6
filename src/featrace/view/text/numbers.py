"""Numbers as they are shown, with digits enough to work out each move."""

from math import floor, inf, log

from featrace.engine.rules import EQUAL, Judge, Rule
from featrace.engine.search import Look
from featrace.messages import _

MOST_DIGITS = 11


def fixed(number: float, digits: int = 3) -> str:
    if abs(number) >= 1e6:
        return f"{number:.2e}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
    return f"{number:z.{digits}f}".replace("-", "−")


def signed(number: float, digits: int = 4) -> str:
    return ("+" if round(number, digits) > 0 else "") + fixed(number, digits)


def plain(number: float, digits: int = 10) -> str:
    return f"{number + 0.0:.{digits}g}".replace("-", "−")


def count(number: int) -> str:
    """Thousands are set off by a mark that the reader's language does not use for decimals."""
    if number < 1000:
        return str(number)
    thousands, units = count(number // 1000), f"{number % 1000:03}"
    return _("{thousands},{units}", thousands=thousands, units=units)


def percent(share: float) -> str:
    """Whole percents, except that almost never and almost always do not become 0% and 100%."""
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.0%}"


def value(rule: Rule, number: float) -> str:
    """A model's figure under a rule."""
    return fixed(number, 3 if rule.higher_is_better else 1)


def chip_number(rule: Rule, number: float, extra: int = 0) -> tuple[str, float]:
    """A chip's text with some extra digits, and the number that a reader takes from it."""
    if rule.ranks_models:
        digits = (4 if rule.higher_is_better else 2) + extra
        return signed(number, digits), round(number, digits)
    power = floor(number / log(10))
    mantissa = round(10 ** (number / log(10) - power), 1 + extra)
    if mantissa >= 10:
        mantissa, power = 1.0, power + 1
    if power >= -3:
        text = f"{mantissa * 10**power:.{1 + extra - min(power, -1)}f}"
    else:
        text = f"{mantissa:.{1 + extra}f}e−{-power}"
    return f"p {text}", log(mantissa) + power * log(10)


def chip_numbers(judge: Judge, look: Look) -> list[str]:
    """Every chip's text. Those that would leave the move in doubt get more digits."""
    rule, numbers = judge.rule, look.judgement.numbers.tolist()
    shown = [chip_number(rule, number) for number in numbers]
    doubtful: set[int] = set()
    for extra in range(1, MOST_DIGITS - 3):
        found = _doubtful(rule, look, [read for _, read in shown])
        if not found:
            break
        doubtful |= found
        for feature in doubtful:
            shown[feature] = chip_number(rule, numbers[feature], extra)
    return ["–" if f in look.undetermined else text for f, (text, _) in enumerate(shown)]


def _doubtful(rule: Rule, look: Look, read: list[float]) -> set[int]:
    """Chips that, as read, sit on the threshold or tie with the move, when really they do not."""
    numbers, margins = look.judgement.numbers.tolist(), look.judgement.margins.tolist()
    seen = {f: margins[f] + _slope(rule, f, look) * (read[f] - numbers[f]) for f in look.legal}
    move, bar = look.move, -inf
    if move is not None:
        bar = seen[move] - 1e-13
    doubtful = set()
    for feature, margin in seen.items():
        real = margins[feature]
        decides = move in (None, feature) or (rule.removes_first and feature in look.features)
        if decides and abs(real) > EQUAL and margin * (1 if real > 0 else -1) < 1e-13:
            doubtful.add(feature)
        if move is not None and margin >= bar and real < margins[move] - EQUAL:
            doubtful |= {feature, move}
    return doubtful


def _slope(rule: Rule, feature: int, look: Look) -> int:
    """Whether a larger number on this chip means a wider margin or a narrower one."""
    if not rule.ranks_models:
        return 1 if feature in look.features else -1
    return 1 if rule.higher_is_better else -1
