"""The ways in which people write one number."""

import re
from typing import NamedTuple

from featrace.data.table.cells import is_missing_number, is_plain_number, tidy

_LONGEST_NUMBER = 64
_CURRENCY = (
    r"[A-Z]{0,3}[$£¥¢฿\u20a0-\u20bf]|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|MXN|BRL|SEK|NOK|DKK|PLN"
    r"|kr\.?|zł|Kč|Rs\.?|円|元"
)
# Without a space only these are units, since "3rd" and "4B" are labels.
_CLOSE_UNIT = r"[%‰]|°[CF]?|[℃℉]|[kmµ]?g|[kcmµ]?m[²³23]?|m?[lLs]|lbs?|oz|ft|in|min|h|kWh?|km/h|mph"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY}|%)? ?(?P<inner_sign>[-+]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?P<exponent>[eE][-+]?\d+)?(?P<minus>-?)"
    rf"(?: ?(?P<after>{_CURRENCY}|{_CLOSE_UNIT})| (?P<word>[^\W\d_][\w/]{{0,11}}))?"
)
_DIGITS = re.compile(
    r"(?:\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"
)
_MONEY = re.compile(_CURRENCY)
_BRACKETS = re.compile(r"([^\d()+-]*)\(([^()+-]*)\)([^\d()+-]*)")
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY}) ?-|- ?({_CURRENCY})")
_PLAIN_SIGNS = str.maketrans("−–‐‑－＋．，％＄￥’٫", "-----+.,%$¥'.")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NO_GROUPS = str.maketrans("", "", ",' ")


class Number(NamedTuple):
    value: float
    unit: str = ""


def parse_number(text: str, decimal: str) -> Number | None:
    """The number in a tidy cell, given the decimal mark. A percentage keeps its figure."""
    if len(text) > _LONGEST_NUMBER:
        return None
    text = text.translate(_PLAIN_SIGNS).removeprefix("'")
    if text.startswith('="'):
        text = text[2:].removesuffix('"')
    if bracketed := _BRACKETS.fullmatch(text):
        text = "-" + tidy("".join(bracketed.groups()))
    parts = _NUMBER.fullmatch(text)
    if parts is None:
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return Number(0.0, zero[1] or zero[2]) if zero else None
    digits = parts["digits"].translate(_SWAP_MARKS) if decimal == "," else parts["digits"]
    # In "12,-" the dash stands for no cents.
    sign = parts["sign"] + parts["inner_sign"] + ("" if digits[-1] == "." else parts["minus"])
    if len(sign) > 1 or not _DIGITS.fullmatch(digits):
        return None
    value = float(sign + digits.translate(_NO_GROUPS) + (parts["exponent"] or ""))
    return Number(value, (parts["before"] or "") + (parts["after"] or parts["word"] or ""))


def parse_either(text: str) -> Number | None:
    """The number in a tidy cell, under whichever decimal mark makes it one."""
    if is_plain_number(text):
        return Number(float(text))
    return parse_number(text, ".") or parse_number(text, ",")


def is_money(unit: str) -> bool:
    return _MONEY.fullmatch(unit) is not None


def is_number(text: str) -> bool:
    """Whether a tidy cell is a number for certain. "2024 sales" is more likely a name."""
    number = parse_either(text)
    if number is None:
        return False
    return not number.unit.isalpha() or is_money(number.unit) or len(number.unit) <= 3


def is_word(text: str) -> bool:
    return not is_missing_number(text) and not is_number(text)
