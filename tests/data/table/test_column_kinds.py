"""A column is set aside only where its title and its values agree."""

import pytest

from tests.data.table.tables import column, read

SHUFFLED = [row * 7 % 30 + 1 for row in range(30)]


@pytest.mark.parametrize(
    ("title", "cells", "reason", "can_return"),
    [
        ("No.", range(1, 9), "IDs", True),
        ("Sample No.", [1, 2, 4, 5, 8, 9], "IDs", True),
        ("Obs", range(1, 4), "IDs", True),
        ("index", SHUFFLED, "IDs", True),
        ("order no", range(10_001, 10_009), "IDs", True),
        ("patient", [row // 2 for row in range(12)], "IDs", True),
        ("x", [f"0{row * 7919:07}" for row in range(9)], "names", True),
        ("PassengerId", [904, 17, 388, 52], "IDs", True),
        ("", [1, 2, 5, 6, 9], "IDs", True),
        ("", [904, 17, 388, 52], "IDs", True),
        ("ID", [*range(1, 15), "15A", "15B"], "IDs", False),
        ("x", ["2002 Jan", "2002 Feb", "2002 Mar", "2003 W07"], "dates", False),
        ("x", ["Ann", "Bo", "Cy", "Di"], "names", False),
        ("x", ["Ann", "Bo", "Cy", "Di", "Bo"], "names", True),
        ("x", [f"case {row}" for row in range(400)], "names", False),
        ("x", [f"{row}" if row % 3 else f"PC{row}" for row in range(90)], "names", False),
        ("x", [f"shop {row % 120}" for row in range(400)], "more than 100", True),
        ("x", ["2024-01-31", "2024-02-01"] * 3, "dates", True),
        ("x", ["31.01.2024", "1.2.2024", "3.2.2024"], "dates", False),
        ("x", ["1/31/24 9:30 AM", "2/1/24 1:05 PM", "2/2/24 1:05 PM"], "dates", False),
        ("x", ["31 Jan 2024", "Feb 1, 2024", "3-Mar", "Apr-24"], "dates", False),
        ("date", [45293, 45355, 45428], "dates", True),
        ("x", [5, "5.0", 5], "same value", False),
        ("x", ["a", "A", " a"], "same value", False),
        ("x", ["", "NA", ""], "empty", False),
    ],
)
def test_set_aside_with_a_reason(title, cells, reason, can_return):
    found = column(cells, title)
    assert (found.kind, found.can_return) == ("aside", can_return)
    assert reason in str(found.reason)


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("dosis", range(12)),
        ("Monat", range(1, 61)),
        ("rank", SHUFFLED),
        ("number", [904, 17, 388, 52]),
        ("Reynolds number", [100, 200, 500, 1000, 5000]),
        ("price index", [100, 103, 108, 115, 121]),
        ("visits per day", [45293, 25355, 35428]),
        ("x", [4, "", "", 7, "", ""]),
        ("x", ["05", 17, 38, 52]),
        ("year", range(1947, 1963)),
        ("age", range(18, 66)),
        ("id", [0.5, 1.25, 7.5, 3]),
        ("id", [1, 2, 2, 1, 3, 1]),
        ("date", [3, 9, 4, 1]),
        ("paid", [904, 17, 388, 52]),
        ("rooms", [2, 4, 1, 3, 5]),
        ("x", [4, "", "", 7]),
    ],
)
def test_stays_a_number_whatever_its_title(title, cells):
    assert column(cells, title).kind == "number"


@pytest.mark.parametrize(
    ("title", "cells", "labels"),
    [
        ("name", ["Ann", "Bo", "Ann", "Bo"], ("Ann", "Bo")),
        ("x", ["yes", " Yes", "yes ", "NO", "ｙｅｓ", "yes."], ("NO", "yes")),
        ("x", ["TRUE", "false", "True"], ("False", "True")),
        ("x", ["None", "Attached", "None", "NA"], ("Attached", "None")),
        ("x", ["1st", "2nd", "3rd"] * 2, ("1st", "2nd", "3rd")),
        ("x", ["1 Low", "1 Low", "1 Low", "2 High"], ("1 Low", "2 High")),
        ("x", ["Jan", "May", "Jan", "May"], ("Jan", "May")),
        ("x", ["BB", "Bb", "bb"] * 2, ("BB", "Bb", "bb")),
        ("x", ["RRYY", "RrYy", "rryy"] * 2, ("RRYY", "RrYy", "rryy")),
        ("x", ["007", "120", "045"] * 2, ("007", "045", "120")),
        ("x", ["✓", "", "✓", "", ""], ("✓", "(empty)")),
        ("x", [1, "", 1, 1, 1], ("1", "(empty)")),
        (
            "subject",
            ["Art", "Maths", "Music", "Latin", "Drama"] * 2,
            ("Art", "Drama", "Latin", "Maths", "Music"),
        ),
        ("x", ["0", "0", "0", "some"], ("0", "some")),
    ],
)
def test_text_that_repeats_is_a_category(title, cells, labels):
    found = column(cells, title)
    assert (found.kind, found.text.labels, found.levels) == ("category", labels, len(labels))


def test_the_preview_shows_the_first_cells_as_they_were_typed():
    assert column(["$1.50", " $2", "", "$4", "$5", "$6"]).preview == ("$1.50", "$2", "", "$4", "$5")


def test_only_numbers_that_repeat_can_be_a_category():
    assert column([4, 6, 4, 8]).can_be_category
    assert not column([4, 6, 5, 8]).can_be_category
    assert not column([row % 400 for row in range(900)]).can_be_category


def test_a_column_without_a_title_is_taken_for_an_index_only_if_the_others_have_one():
    rows = "1,904,2\n1,17,5\n4,388,5\n3,52,1\n"
    assert read("x,,y\n" + rows).columns[1].kind == "aside"
    assert read(",,y\n" + rows).columns[1].kind == "number"
