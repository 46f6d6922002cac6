"""A table whose names and cells would do harm if they were ever taken for anything but text."""

import csv
import io

import numpy as np

NAMES = [
    "<img src=x onerror=alert(1)>",
    "=1+1",
    'it\'s "q" \\ {x}',
    "\x1b[2Jtwo\nlines",
    "@kind",
    "+y",
]
LEVELS = ["<script>alert(1)</script>", "=cmd|' /C calc'!A0", '"""); import os #']


def table():
    random = np.random.RandomState(0)
    X, level = random.standard_normal((80, 4)).round(3), random.randint(3, size=80)
    y = (X.sum(axis=1) + 2 * level + 0.3 * random.standard_normal(80)).round(3)
    text = io.StringIO()
    rows = [
        [*x, LEVELS[k], value] for x, k, value in zip(X.tolist(), level, y.tolist(), strict=True)
    ]
    csv.writer(text).writerows([NAMES, *rows])
    return text.getvalue()
