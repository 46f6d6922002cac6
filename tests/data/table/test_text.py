"""Files as people save them read like the clean file, or say why not."""

import pytest

from featrace.data.table import NATIVE_LIMITS, read_table
from featrace.messages import InputError
from tests.data.table.tables import assert_same, dataset, notes, read

HEADER = "tamaño,city,y\n"
BODY = "1250.5,Köln,3\n-20.25,Cádiz,8\n7,Köln,4.5\n31,Köln,9\n2,Cádiz,1\n"
CLEAN = HEADER + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "utf-8": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "bom before a quote": CLEAN.replace("tamaño", '"tamaño"').encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 without a bom": CLEAN.encode("utf-16-le"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-8 rich in signs": CLEAN.replace("-", "−").encode(),
    "separate accents": CLEAN.replace("ñ", "n\u0303").replace("ö", "o\u0308", 1),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons and decimal commas": GERMAN,
    "commas in a title above semicolons": "Sales, by city\nMay, 2024\n" + GERMAN,
    "declared separator": "sep=;\n" + GERMAN,
    "spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around quotes": CLEAN.replace("Köln", ' "Köln" '),
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER[:-1], "---,---,--:", *BODY.split()]
    ),
    "code fence": f"```csv\n{CLEAN}```\n",
    "title": "Survey,,\n,,\n" + CLEAN,
    "export details": "# Made: today\nYear,2024\nRows,5\n\n" + CLEAN,
    "group names": "Inputs,,Output\n" + CLEAN,
    "merged header": "tamaño,,y\n,city,\n" + BODY,
    "units": HEADER + "m²,,kg\n" + BODY,
    "dashes for units": HEADER + "-,-,-\n" + BODY,
    "blank rows": CLEAN.replace("\n7", "\n\n ,,\n   \n7") + ",,\n\n",
    "blank columns": "".join(f",{line},,\n" for line in CLEAN.split()),
    "separator after data only": HEADER + BODY.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n7", "\n" + HEADER + "7"),
    "totals": CLEAN + "Total,,25.5\n",
    "mean": CLEAN + "Mean,,5.1\n",
    "totals without a label": CLEAN + "1270.25,,25.5\n",
    "totals in another language": CLEAN + "1270.25,Yhteensä,25.5\n",
    "footnote": CLEAN + "\nSource: a survey\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_is_saved(way):
    found = dataset(SAVED[way])
    assert (found.names, found.levels) == (("tamaño", "city"), {"city": ("Köln", "Cádiz")})
    assert found.X.tolist() == [[1250.5, 0], [-20.25, 1], [7, 0], [31, 0], [2, 1]]
    assert found.y.tolist() == [3, 8, 4.5, 9, 1]
    assert (found.rows_dropped, found.set_aside) == (0, {})


def test_a_skipped_row_is_named_in_a_note():
    assert read(CLEAN).notes == ()
    assert notes(read("Survey\n" + CLEAN + "Total,,25.5\n")) == (
        'Row 1 ("Survey") is not data, and is skipped. '
        'Row 8 ("Total 25.5") sums up other rows, and is skipped.'
    )


@pytest.mark.parametrize(("name", "encoding"), [("размер", "cp1251"), ("šířka", "cp1250")])
def test_another_code_page_keeps_its_numbers_and_is_offered(name, encoding):
    data = f"{name};y\n1,5;2\n4;3\n2;9\n".encode(encoding)
    table = read(data)
    assert table.columns[0].values.tolist() == [1.5, 4, 2]
    assert ("encoding", encoding) in [way[1:] for way in table.notes[0].ways]
    named = read(data, encoding=encoding)
    assert (named.names, named.notes) == ((name, "y"), ())


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(InputError, match="no text encoding"):
        read(CLEAN.encode(), encoding=encoding)


def test_a_wrong_encoding_is_refused():
    with pytest.raises(InputError, match="expected text encoding"):
        read(CLEAN.encode("cp1252"), encoding="utf-8")


def test_average_in_the_last_row_is_a_level_where_other_rows_say_it_too():
    assert read("grade,y\nGood,1\nAverage,5\nGood,2\nAverage,4\n").rows == 4


def test_semicolons_inside_the_cells_of_a_comma_file_do_not_split_them():
    assert read("x,tags,y\n1,a;2;b,4\n5,c;3;d,2\n2,a;2;b,7\n").names == ("x", "tags", "y")


def test_repeated_and_empty_names_become_unique():
    table = read("a,a,,a.1,y\n1,2,3,4,5\n9,7,8,1,2\n")
    assert table.names == ("a", "a.2", "Column 3", "a.1", "y")


def test_hostile_names_stay_text():
    table = read('<img onerror=x>,=1+1,"say ""hi""","two\nlines",{y}\n1,2,3,4,5\n9,7,8,1,2\n')
    assert table.names == ("<img onerror=x>", "=1+1", 'say "hi"', "two lines", "{y}")


def test_a_message_spells_out_terminal_escapes():
    assert '"\\x1b[2J" is not' in str(read("x,y\n1,2\n\x1b[2J,3\n4,1\n7,7\n").columns[0].reason)


def test_a_table_without_a_header_keeps_its_first_row():
    table = read("4,a,2\n7,b,3\n5,a,9\n")
    assert (table.names, table.rows) == (("Column 1", "Column 2", "Column 3"), 3)
    assert "no row of names" in notes(table)


@pytest.mark.parametrize("header", ["land,2019,2020,2021", "land,0,1,2", "land,0,1,y"])
def test_numbers_can_be_names(header):
    table = read(f"{header}\na,4,2,8\nb,7,3,1\na,5,9,2\n")
    assert (table.names, table.rows) == (tuple(header.split(",")), 3)


def test_row_names_from_r_have_no_title():
    found = dataset('"x" "y"\n"Ann" 4 2\n"Bo" 7 3\n"Cy" 5 9\n')
    assert (found.X.tolist(), found.y.tolist()) == ([[4], [7], [5]], [2, 3, 9])


def test_row_names_are_found_between_commas_too():
    found = dataset("x,y\n1,4.5,2\n2,7,3\n3,5.25,9\n")
    assert (found.X.tolist(), found.y.tolist()) == ([[4.5], [7], [5.25]], [2, 3, 9])


def test_tabs_among_spaces_separate_cells_too():
    found = dataset('x y car\n4   2\t"red one"\n7.5  3\t"blue"\n5   9\t"red one"\n')
    assert (found.X.tolist(), found.levels) == (
        [[4, 0], [7.5, 1], [5, 0]],
        {"car": ("red one", "blue")},
    )


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Who,Age,Rate,,Score\n,Response,Tea,Milk,Response", "Who|Age|Tea|Milk|Score"),
        ("Who,Age,Rate,,Score\n,,Tea,Milk,", "Who|Age|Tea|Milk|Score"),
        (
            ",Vorher,,Nachher,\nWer,Puls,Druck,Puls,Druck",
            "Wer|Vorher Puls|Vorher Druck|Nachher Puls|Nachher Druck",
        ),
    ],
)
def test_names_come_from_both_rows_of_a_header(header, names):
    table = read(header + "\n12,31,2,4,8.5\n19,44,5,1,7\n15,28,3,3,2.5\n11,52,1,4,6\n")
    assert (table.names, table.rows) == (tuple(names.split("|")), 4)


def test_a_short_row_ends_in_blanks_and_gets_a_note():
    table = read("x,z,y\n1,2,3\n4,5\n6,1,8\n2,2,2\n")
    assert table.columns[2].missing == 1
    assert notes(table).startswith("Row 3 has fewer cells")


def test_a_stray_word_in_the_first_row_is_not_taken_for_a_unit():
    assert read("city,y\nRome,soon\nOslo,3\nRome,4\nOslo,9\n").columns[1].kind == "faulty"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows of data"),
        ("x\n1\n2\n5\n", "Only one column"),
        ("x,y\n1,2\n1,250,3\n4,5\n", "Row 3 has 3 cells, but the table has 2"),
        ("x,y\n1,2,5\n2,3,5\n3,1,5\n", "Row 2 has 3 cells"),
        ("n,x,y\n1,1,250,2.5\n2,3,400,5\n3,2,100,5\n", "Row 2 has 4 cells"),
        ('x,c,y\n1,a,2\n3,"b,4\n5,a,6\n', "Row 3: a quotation mark"),
        ('x,c,y\n1,"a,2\n3,b,4\n5,"a,6\n7,b,1\n', "Row 2: a quotation mark"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"old \.xls"),
        (b"%PDF-1.7", "PDF"),
        (b'[{"x": 1, "y": 2}]', "JSON"),
        (bytes(range(255, -1, -1)), "not xlsx, nor text"),
    ],
)
def test_what_is_no_table_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_long_table_is_read_in_steps_and_loses_no_cell():
    rows = 40_000
    lines = (f"{row % 977 / 8},{'ab'[row % 3 == 0]},{row * 3}\n" for row in range(rows))
    text = "x,c,y\n" + "".join(lines)
    shares = list(read_table(text, NATIVE_LIMITS))
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1
    found = dataset(text)
    assert found.X.tolist() == [[row % 977 / 8, row % 3 == 0] for row in range(rows)]
    assert_same(dataset(text + f"{found.X[:, 0].sum()},,{found.y.sum()}\n"), found)
    late_fault = read(text + "oops,a,1\n" + "1,a,1\n" * 20).columns[0]
    assert str(late_fault.reason).startswith(f'Row {rows + 2}, column "x": "oops"')
