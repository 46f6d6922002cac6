"""A workbook reads like the same table as text, and a hostile one is refused."""

import datetime
import io
import re
import zipfile

import pytest
from openpyxl.worksheet._reader import WorkSheetParser

from featrace.data.table import PAGE_LIMITS, TwoReadings, read_table
from featrace.messages import InputError
from tests.data.table.tables import assert_same, dataset, notes, read, workbook

ROWS = [["x", "ok", "y"], [1.234, True, 3], [5.678, False, 8], [9.012, True, 4], [3.456, True, 1]]
TEXT = "\n".join(",".join(map(str, row)) for row in ROWS)
SHEET = "xl/worksheets/sheet1.xml"


def rewritten(data, pattern, replacement, rewrite=SHEET):
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name)
            if name == rewrite:
                part, count = re.subn(pattern, replacement, part)
                assert count
            target.writestr(name, part)
    return saved.getvalue()


def test_a_workbook_reads_like_text():
    assert_same(dataset(workbook(data=ROWS)), dataset(TEXT))
    assert read(workbook(data=ROWS)).columns[0].preview == ("1.234", "5.678", "9.012", "3.456")


def test_a_table_may_stand_anywhere_under_a_title():
    rows = [["Survey"], [], *([None, None, *row] for row in ROWS), [None, None, "Total", None, 16]]
    assert_same(dataset(workbook(data=rows)), dataset(TEXT))


def test_stored_numbers_keep_their_value_among_text_with_decimal_commas():
    rows = [["x", "y"], [1.234, 3], ["2,5", 8], ["1.000,5", 4]]
    assert dataset(workbook(data=rows)).X.ravel().tolist() == [1.234, 2.5, 1000.5]


def test_numbers_stored_as_text_can_be_ambiguous():
    with pytest.raises(TwoReadings):
        read(workbook(data=[["x", "y"], ["1.234", 3.5], ["5.678", 8]]))


def test_dates_are_set_aside_and_errors_are_empty():
    rows = [["x", "y"], *([datetime.date(2024, 1, n), y] for n, y in [(1, 3), (2, "#N/A"), (3, 5)])]
    dates, target = read(workbook(data=rows)).columns
    assert (str(dates.reason), target.missing) == ("It holds dates or times.", 1)


def test_a_fault_is_named_by_its_row_in_the_sheet():
    rows = [[], *ROWS[:3], [], ["soon", True, 2], *ROWS[3:]]
    assert str(read(workbook(data=rows)).columns[0].reason).startswith('Row 6, column "x": "soon"')


def test_the_first_sheet_of_data_is_read_unless_another_is_named():
    data = workbook(notes=[["Read me"], ["Year", 2024]], first=ROWS, second=ROWS[:4])
    table = read(data)
    assert (table.sheets, table.sheet, table.rows) == (("notes", "first", "second"), "first", 4)
    assert '"first" was read' in notes(table)
    assert read(data, sheet="second").rows == 3
    with pytest.raises(InputError, match=r'no sheet "third"\. The sheets are: "notes", "first"'):
        read(data, sheet="third")


@pytest.mark.parametrize("claim", [b"A1", b"A1:XFD1048576"])
def test_false_dimensions_change_nothing(claim):
    assert_same(dataset(rewritten(workbook(data=ROWS), b"A1:C5", claim)), dataset(TEXT))


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 20_000_000, "unpacks to 20 MB"),
        (b'r="C5"', b'r="XFD5"', "16,384 columns"),
        (b'<row r="5"', b'<row r="2000000000"', "damaged"),
        (b"</sheetData>", b"<", "damaged"),
        (
            b"</sheetData>",
            b'</sheetData><mergeCells><mergeCell ref="A:B"/></mergeCells>',
            "damaged",
        ),
    ],
    ids=["swollen", "wide", "tall", "broken", "merged without rows"],
)
def test_a_hostile_workbook_is_refused(pattern, replacement, message):
    with pytest.raises(InputError, match=message):
        read(rewritten(workbook(data=ROWS), pattern, replacement), PAGE_LIMITS)


def test_a_sheet_that_does_not_give_its_size_is_still_read_in_short_steps(monkeypatch):
    rows = [["x", "y"], *([row % 97, row % 89] for row in range(3000))]
    data = rewritten(workbook(data=rows), b"<dimension[^>]*>", b"")
    monkeypatch.setattr(WorkSheetParser, "parse_dimensions", None)  # it would read the whole sheet
    assert len(set(read_table(data, PAGE_LIMITS))) > 5
    assert read(data).rows == 3000


def test_a_line_break_in_a_name_is_a_space():
    assert read(workbook(data=[["net_x000D_\nsales", "y"], [4, 2], [7, 3]])).names[0] == "net sales"


@pytest.mark.parametrize(
    "error", ["#SPILL!", "#¡DIV/0!", "#WERT!", "#Н/Д", "#NOM?", "Err:502", "###"]
)
def test_an_error_value_is_empty_in_any_language(error):
    target = read(workbook(data=[*ROWS, [4, True, error]])).columns[2]
    assert (target.kind, target.missing) == ("number", 1)


def test_a_strict_workbook_is_called_so():
    strict = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
    data = rewritten(workbook(data=ROWS), b'http://[^"]*2006/main', strict, "xl/workbook.xml")
    with pytest.raises(InputError, match="Strict Open XML"):
        read(data)


def test_too_many_cells_are_refused():
    with pytest.raises(InputError, match="more cells"):
        read(workbook(data=ROWS + ROWS[1:] * 50), PAGE_LIMITS._replace(cells=100))


def test_a_cut_off_workbook_and_another_archive_are_named():
    with pytest.raises(InputError, match="damaged"):
        read(workbook(data=ROWS)[:900])
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("content.xml", "<office/>")
    with pytest.raises(InputError, match="such as ods"):
        read(saved.getvalue())
