"""Workbooks that LibreOffice wrote, with its own formulas, merges, dates and hidden rows."""

import shutil
import subprocess

import pytest

from featrace.data.table import TwoReadings
from tests.data.table.tables import as_text, assert_same, dataset, measurements, notes, read

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is absent")

NUMBERS = measurements(30)
ROWS = list(zip(*NUMBERS.values(), strict=True))
SITES = ["Nord"] * 12 + ["Süd"] * 18
SPACES = {
    "office": "urn:oasis:names:tc:opendocument:xmlns:office:1.0",
    "table": "urn:oasis:names:tc:opendocument:xmlns:table:1.0",
    "text": "urn:oasis:names:tc:opendocument:xmlns:text:1.0",
    "of": "urn:oasis:names:tc:opendocument:xmlns:of:1.2",
}


def cell(value, attributes=""):
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    if value.startswith("="):
        return f'<table:table-cell table:formula="of:{value}"/>'
    if value.startswith("<"):
        return value
    lines = "".join(f"<text:p>{line}</text:p>" for line in value.split("\n"))
    return f'<table:table-cell office:value-type="string" {attributes}>{lines}</table:table-cell>'


def sheet(name, rows, hidden=()):
    lines = (
        f'<table:table-row table:visibility="{"filter" if place in hidden else "visible"}">'
        f"{''.join(map(cell, row))}</table:table-row>"
        for place, row in enumerate(rows)
    )
    return f'<table:table table:name="{name}">{"".join(lines)}</table:table>'


def sheets():
    names = list(NUMBERS)
    sites = ["<table:covered-table-cell/>"] * 30
    sites[0] = cell("Nord", 'table:number-rows-spanned="12"')
    sites[12] = cell("Süd", 'table:number-rows-spanned="18"')
    merged = [[site, *row] for site, row in zip(sites, ROWS, strict=True)]
    yield sheet("merged", [["the\nsite", *names], *merged])
    yield sheet("filtered", [names, *ROWS], hidden=range(3, 11))
    functions = ("SUM", "AVERAGE", "STDEV")
    summaries = [[f"={f}([.{c}2:.{c}31])" for c in "ABCD"] for f in functions]
    yield sheet("summaries", [names, *ROWS, *summaries])
    yield sheet("errors", [names, *ROWS[:15], [1, 2, 3, "=1/0"], [4, 2, 1, "=NA()"], *ROWS[15:]])


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    spaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in SPACES.items())
    (folder / "book.fods").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body>'
        f"<office:spreadsheet>{''.join(sheets())}</office:spreadsheet>"
        "</office:body></office:document>",
        "utf-8",
    )
    days = [f"2024-{1 + row % 3:02}-{10 + row // 3}" for row in range(30)]
    (folder / "dated.csv").write_text(as_text({"day": days} | NUMBERS))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "book.fods", "dated.csv"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return {file.stem: file.read_bytes() for file in folder.glob("*.xlsx")}


def test_a_merged_cell_holds_for_all_its_rows(books):
    assert_same(dataset(books["book"]), dataset(as_text({"the site": SITES} | NUMBERS)))


def test_hidden_rows_are_a_question_with_two_answers(books):
    with pytest.raises(TwoReadings, match="8 rows of the sheet, such as row 4,") as asked:
        read(books["book"], sheet="filtered")
    visible, whole = (
        read(books["book"], sheet="filtered", **{way.option: way.value})
        for way in asked.value.question.ways
    )
    assert visible.row_numbers.tolist() == [2, 3, *range(12, 32)]
    assert whole.columns[3].values.tolist() == NUMBERS["y"].tolist()
    assert "Only the visible rows are used" in notes(visible)


def test_rows_of_formulas_that_sum_up_the_table_are_skipped(books):
    assert read(books["book"], sheet="summaries").columns[3].values.tolist() == list(NUMBERS["y"])


def test_failed_formulas_are_empty(books):
    target = read(books["book"], sheet="errors").columns[3]
    assert (target.kind, target.missing) == ("number", 2)


def test_stored_dates_put_the_rows_in_order(books):
    found = dataset(books["dated"])
    assert_same(found, dataset(as_text(NUMBERS)))
    assert found.related.codes.tolist() == [row % 3 * 10 + row // 3 for row in range(30)]
