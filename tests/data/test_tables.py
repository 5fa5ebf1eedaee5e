import csv
import gzip
import io
import json
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from plaudit.data import lines
from plaudit.data.tables import Layout, open_table
from plaudit.errors import PlauditError
from plaudit.inference.rows import read_entries

HEADER = ["id", "text", "shop"]
CELLS = [["007", ' Café, "très" bon;\r\n好 ', "A"], ["8", "NA", ""], ["9", "", "B"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in CELLS]
EXPECTED = [({"id": name, "text": text}, {"shop": shop}, None) for name, text, shop in CELLS]


def format_csv(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, **options).writerows(rows)
    return stream.getvalue()


def build_workbook(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return stream.getvalue()


def build_parquet(records):
    stream = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), stream)
    return stream.getvalue()


def read_file(content, name="in.csv", **layout):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    with open_table(Path(name), name, Layout(**layout)) as table:
        return list(read_entries(table, layout.get("text_column")))


def read_texts(*arguments, **layout):
    return [entry.inputs.get("text") for entry in read_file(*arguments, **layout)]


TABLE = format_csv([HEADER, *CELLS])
SERIALIZED_TABLES = {
    "commas.csv": TABLE,
    "semicolons.csv": "sep=;\n" + format_csv([HEADER, *CELLS], ";"),
    "bars.csv": format_csv([HEADER, *CELLS], "|", quoting=csv.QUOTE_ALL),
    "unicode.txt": format_csv([HEADER, *CELLS], "\t").encode("utf-16"),
    "marked.csv": TABLE.encode("utf-8-sig"),
    "case.csv": format_csv([[" ID", "Review Text", "shop"], *CELLS]),
    "gaps.csv": format_csv([[], HEADER, CELLS[0], [], ["", " ", ""], *CELLS[1:], [""] * 3]),
    "title.csv": format_csv([["Feedback"], ["Exported", "2024-05-01"], [], HEADER, *CELLS]),
    "padded.csv": format_csv([["Review", "", "", ""], *([*row, ""] for row in [HEADER, *CELLS])]),
    "book.xlsx": build_workbook(
        Notes=[["Made in May"]], Data=[["Reviews"], [], HEADER, [], *CELLS]
    ),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "reviews": RECORDS, "next": None}),
    "jq.json": "".join(json.dumps(row, indent=1) for row in RECORDS).encode("utf-16"),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "table.parquet": build_parquet(RECORDS),
}


@pytest.mark.parametrize("name", SERIALIZED_TABLES)
def test_formats_compression_and_pipes_give_same_rows(name):
    content = (
        SERIALIZED_TABLES[name].encode()
        if isinstance(SERIALIZED_TABLES[name], str)
        else SERIALIZED_TABLES[name]
    )
    assert read_file(content, name) == read_file(gzip.compress(content), f"{name}.gz") == EXPECTED
    pipe = io.BufferedReader(io.BytesIO(content))
    # Without a suffix, a header below the first line needs the option.
    is_first_line = name not in ("semicolons.csv", "gaps.csv", "title.csv", "padded.csv")
    layout = Layout(text_column=None if is_first_line else "text")
    with open_table(pipe, "standard input", layout) as table:
        assert list(read_entries(table, None)) == EXPECTED


@given(st.lists(st.text('a1 ,;"\t\r\n\0好'), min_size=1, max_size=6), st.sampled_from(",;|"))
def test_csv_round_trip_preserves_text(reviews, delimiter):
    rows = [(index, text, "x") for index, text in enumerate(reviews)]
    assert read_texts(format_csv([HEADER, *rows], delimiter)) == reviews


@given(st.lists(st.text('a"\\]},\n好\ud83d') | st.none(), min_size=1), st.integers(16, 60))
def test_json_array_is_read_across_block_boundaries(reviews, block_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_BLOCK_SIZE", block_size)
        assert read_texts(json.dumps([{"text": text} for text in reviews]), "in.json") == reviews


@pytest.mark.parametrize(
    "reviews",
    [
        ['"Best" pizza', "Bad", "Good"],
        ['"Best pizza', "Bad", "Good"],
        ['"Best pizza', "Bad", 'Only 15"'],
        ["Bad", 'A 15" screen', '"Cut sho'],
    ],
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_stray_quote_is_text_and_preserves_later_rows(reviews, delimiter):
    rows = "".join(f"{index}{delimiter}{text}\n" for index, text in enumerate(reviews))
    assert read_texts(f"id{delimiter}text\n{rows}") == reviews


def test_invalid_row_is_isolated_and_keeps_id():
    entries = read_file(
        'id,text,stars\na,Hot, loud,1\nb,"Open, wide,2\n,x,y,z\nc,"Fine, thanks",5\n'
    )
    assert [entry.inputs.get("id") for entry in entries] == ["a", "b", None, "c"]
    assert [bool(entry.error) for entry in entries] == [True, True, True, False]
    assert entries[0].error.startswith("in.csv line 2 is not a row")
    assert "a,Hot, loud,1" in entries[0].error


def test_single_column_preserves_blank_rows_and_commas():
    expected = ["Hot, loud", "", "Two\nlines"]
    assert read_texts('Review\nHot, loud\n\n"Two\nlines"\n') == expected
    assert (
        read_texts(build_workbook(Sheet=[["Review"], *([text] for text in expected)])) == expected
    )


@pytest.mark.parametrize("name", ["in.txt", "in"])
@pytest.mark.parametrize(
    "reviews",
    [
        ["Hot, loud", "Cheap, good", "Fine, thanks"],
        ["Fine", "They never read my emails, feedback, or letters.", "Hot, loud, cheap"],
        ["Good,cheap", "Nice,fast", "Slow"],
        ["[Update] Fine", "", "Bad, review, sorry", "Ok"],
        ["Great food,service,comments", "Hot,loud"],
        ["质量,内容,都不错", "很好,喜欢,便宜", "太慢了"],
        ["Happy, content"],
        ["Fine", "Feedback", "Slow"],
    ],
)
def test_lines_with_commas_are_reviews(name, reviews):
    assert read_texts("\n".join(reviews), name) == reviews


@pytest.mark.parametrize(
    "reviews",
    [
        ["很好,喜欢", "不错,便宜", "太慢了,不推荐"],
        ["No utensils,no napkins", "Nice,fast and very quiet", "Slow,but it works well"],
    ],
)
def test_rectangular_lines_are_reviews_only_with_txt_suffix(reviews):
    assert read_texts("\n".join(reviews), "in.txt") == reviews
    with pytest.raises(PlauditError, match="in line 1 may be the header"):
        read_file("\n".join(reviews), "in")
    assert read_texts("\n".join(["text", *reviews]), "in") == reviews


@pytest.mark.parametrize("name", ["in.txt", "in"])
@pytest.mark.parametrize(
    "reviews",
    [
        ["Great food, service, feedback", "Hot, loud, cheap", "Slow, dear, rude"],
        ["Loved it.", "Happy, content", "Hot, loud"],
        ["happy, content", "hot, loud", "slow, rude"],
    ],
)
def test_reviews_that_resemble_table_require_text_header(name, reviews):
    with pytest.raises(PlauditError, match="add a first line `text`"):
        read_file("\n".join(reviews), name)
    assert read_texts("\n".join(["text", *reviews]), name) == reviews


@pytest.mark.parametrize("name", ["in.txt", "in"])
@pytest.mark.parametrize(
    ("content", "text_column"),
    [
        ("stars, content\n5, Fine", "content"),
        ("Name, Feedback\nAnn, Fine", "feedback"),
        ("name, review\nAnn, Fine", "review"),
        ("title,body\nHm,Fine", "body"),
        ("评分,内容\n5,Fine", "内容"),
        ("用户,内容\n张三,Fine", "内容"),
        ("商品,评价\n水壶,Fine", "评价"),
        ("时间,内容\n2024-01-01 12:00,Fine", "内容"),
        ("Name,feedback\nAnn,Fine", "feedback"),
        ("Comment\nFine", "comment"),
    ],
)
def test_table_without_csv_suffix_requires_text_column(name, content, text_column):
    with pytest.raises(PlauditError, match=r"line 1 may be the header.*--text-column"):
        read_file(content, name)
    assert read_texts(content, name, text_column=text_column) == read_texts(content) == ["Fine"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("title,Body\nHm,Fine\n", "Fine"),
        ("review,comment\n5,Fine\n", "Fine"),
        ("评分,评论内容\n5,很好\n", "很好"),
        ("No.,kind,notes\n1,review,It broke in a week\n", "It broke in a week"),
        ("comment,answer\nFine,Thank you\n", "Fine"),
    ],
)
def test_text_column_is_detected(content, expected):
    assert read_texts(content) == [expected]


def test_extra_columns_get_unique_names():
    (entry,) = read_file("id,text,Status,model,input_model,,a,a\n1,Fine,b,c,d,e,f,g\n")
    names = ["input_Status", "input_input_model", "input_model", "column_6", "a", "a_8"]
    assert entry.copied_columns == dict(zip(names, "bcdefg", strict=True))


def test_workbook_cells_are_formatted_as_displayed():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text", *"abcde"])
    book.active.append([5, 7, date(2024, 5, 1), datetime(2024, 5, 1, 9, 30), 0.1 + 0.2, True])
    book.active["B2"].number_format = "000"
    book.save(stream)
    (entry,) = read_file(stream.getvalue())
    expected = ["007", "2024-05-01", "2024-05-01T09:30:00", "0.3", "TRUE"]
    assert (entry.inputs, list(entry.copied_columns.values())) == ({"text": "5"}, expected)


def test_workbook_with_wrong_dimension_is_read_completely():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "Hot", "Cold"])
    with zipfile.ZipFile(stream) as source, zipfile.ZipFile("in.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'ref="A1:A3"', b'ref="A1"'))
    assert read_texts(Path("in.xlsx").read_bytes()) == ["Hot", "Cold"]


def test_json_array_accepts_nan_and_literal_control_characters():
    content = '[{"text": "Hot\tand\nloud", "stars": NaN}]'
    assert read_texts(content, "in.json") == ["Hot\tand\nloud"]


def test_parquet_values_are_json_compatible():
    (entry,) = read_file(
        build_parquet([{"text": "A", "on": [date(2024, 5, 1)], "cost": Decimal("1.50")}])
    )
    assert entry.copied_columns == {"on": ["2024-05-01"], "cost": "1.50"}


@pytest.mark.parametrize(
    "options",
    [{}, {"use_dictionary": False, "column_encoding": {"tags.list.element": "DELTA_BYTE_ARRAY"}}],
)
def test_parquet_lists_and_maps_pass_size_check(options):
    others = {"tags": ["a", None], "parts": [{"n": 1, "words": ["b"]}], "pairs": [["c", "d"]]}
    others["kinds"] = ["e"]
    columns = {"text": ["A"] * 3} | {name: [value, [], None] for name, value in others.items()}
    columns["pairs"] = pa.array([{"c": "d"}, {}, None], pa.map_(pa.string(), pa.string()))
    columns["kinds"] = pa.array(columns["kinds"], pa.list_(pa.dictionary(pa.int8(), pa.string())))
    pq.write_table(pa.table(columns), stream := io.BytesIO(), row_group_size=2, **options)
    expected = [others, {name: [] for name in others}, dict.fromkeys(others)]
    assert [entry.copied_columns for entry in read_file(stream.getvalue())] == expected


TWO_SHEETS = build_workbook(May=[["text"], ["Hot"]], June=[["text"], ["Cold"]])


def test_options_resolve_ambiguous_input():
    assert read_texts(TWO_SHEETS, sheet="june") == ["Cold"]
    assert read_texts("text\n很好\n".encode("gb18030"), encoding="gb18030") == ["很好"]
    assert read_texts("Title\n1,How was it?\na,Fine\n", text_column="how was it") == ["Fine"]
    good, damaged = read_file(b"text\nCaf\xc3\xa9\nCaf\xc3\n", encoding="utf-8")
    assert (good.inputs["text"], "line 3 has bytes" in damaged.error) == ("Café", True)


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        (
            "pros,cons\nIt boils fast,It is loud\n",
            {},
            "'pros', 'cons'. Name one with --text-column",
        ),
        ("text,Text\nHot,Cold\n", {}, "several columns"),
        ("a,b\n1,2\n", {}, "no `text` column, only: 'a', 'b'"),
        ("1,It boils fast\n2,It is loud\n", {}, "no header"),
        (TABLE, {"text_column": "body"}, "no column 'body', only: 'id', 'text', 'shop'"),
        ("text\nCafé\n".encode("cp1252"), {}, "line 2 is not UTF-8.*--encoding cp1252"),
        (TABLE.encode("utf-16")[:-1], {}, "--encoding"),
        (TABLE, {"encoding": "klingon"}, "not an encoding"),
        (TWO_SHEETS, {}, "'May', 'June'. Name one with --sheet"),
        (TWO_SHEETS, {"sheet": "July"}, "no sheet 'July'"),
        (TWO_SHEETS[:900], {}, "damaged workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "Save it as .xlsx"),
        (build_parquet(RECORDS)[:-9], {}, "is damaged"),
        ("<html><table>", {}, "web page"),
    ],
    ids=range(14),
)
def test_invalid_file_error_names_cause(content, layout, message):
    with pytest.raises(PlauditError, match=message):
        read_file(content, **layout)


def test_second_top_level_array_is_rejected():
    with pytest.raises(PlauditError, match="more data after its array"):
        read_file('[{"text": "A"}]\n[{"text": "B"}]', "in.json")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (",text,kind\n0,Hot,question\n1,Cold,review\n2,Fine,review\n", ["Hot", "Cold", "Fine"]),
        ("Review\nHot, loud\nCheap, good\n", ["Hot, loud", "Cheap, good"]),
        ("text\nHot\nFood, content, price\nOk\n", ["Hot", "Food, content, price", "Ok"]),
        ('id,text\n1,"Good:\nfood,content,price\nall"\n', ["Good:\nfood,content,price\nall"]),
        (
            "message,kind\nIt broke today,review\nIt boils fast,tip\n",
            ["It broke today", "It boils fast"],
        ),
        ("Shop,Leeds\nid,review\n1,Hot\n", ["Hot"]),
        ("Shop,Leeds\nname,review\nAnn,Hot\n", ["Hot"]),
        ("Exported,2024-05-01\nstars,comment\n,Hot\n4,Cold\n", ["Hot", "Cold"]),
        (
            "Shop,Leeds\nreview,our reply\nIt was cold,We are sorry to hear that\nGood,Thanks\n",
            ["It was cold", "Good"],
        ),
        ("Reviews\nid, text\n1, Hot\n2, Cold\n", ["Hot", "Cold"]),
    ],
)
def test_data_row_is_not_selected_as_header(content, expected):
    assert read_texts(content) == expected


@pytest.mark.parametrize("answer", ["It broke.", "It broke"])
def test_form_answer_is_not_selected_as_header(answer):
    form = (
        f"What do you want to tell us?,What kind of message is it?\n{answer},Feedback\nHot.,Tip\n"
    )
    with pytest.raises(PlauditError, match="no header"):
        read_file(form)


def test_space_before_quoted_cell_is_ignored():
    assert read_texts('id,text,stars\n1, "Hot, loud", 2\n') == ["Hot, loud"]


@pytest.mark.parametrize(
    "row",
    [
        {"text": "Hot", "text_2": "Heiß"},
        {"review": "Hot", "review_body": "<p>Hot</p>"},
        {"answer": "Hot", "comment": "Checked"},
        {"text": None, "reviewText": "Hot"},
    ],
)
def test_json_prefers_documented_field_names(row):
    assert read_texts(json.dumps(row), "in.jsonl") == ["Hot"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv.jsonl", '{"text": "Hot, loud"}\n'),
        ("in.tsv.JSON.gz", gzip.compress(b'["Hot, loud"]')),
        ("in.xml.csv", 'text\n"Hot, loud"\n'),
        ("in.json.txt", "Hot, loud\n"),
        ("in.csv.txt", "Hot, loud\n"),
    ],
    ids=range(5),
)
def test_only_last_suffix_names_format(name, content):
    assert read_texts(content, name) == ["Hot, loud"]
