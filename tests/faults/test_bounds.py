"""Input that exceeds a limit is rejected by a process with little memory and CPU time."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from plaudit.config.settings import Source
from plaudit.data import store
from plaudit.data.loader import DatasetLoader
from plaudit.data.tables import Layout, open_table
from plaudit.errors import PlauditError

MB = 2**20
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
SEMEVAL = "<sentences><sentence><text>{}</text></sentence></sentences>"
ENTITY_BOMB = '<!DOCTYPE a [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
)
ALIASES = "a0: &a0 {k: v}\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 10}]\n" for level in range(10)
)


def nest_arrays(depth):
    return "[" * depth + "]" * depth


def compress_repeated(compress, start, chunk, megabytes):
    """Concatenate compressed streams: `start`, then `megabytes` MB of repeated `chunk`."""
    return compress(start) + compress(chunk * (MB // len(chunk))) * megabytes


def make_workbook(changes, method=zipfile.ZIP_DEFLATED):
    """Build a workbook with the cells `text` and `Cold`, and apply (part, old, new) `changes`."""
    original, changed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(original) as book:
        book.add_worksheet().write_column(0, 0, ["text", "Cold"])
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(changed, "w", method) as target:
        for name in source.namelist():
            content = source.read(name).decode()
            for part, old, new in changes:
                content = content.replace(old, new, 1) if part == name else content
            target.writestr(name, content)
    return changed.getvalue()


def make_tar(*members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, member_type, link in ("pos/1.txt", tarfile.REGTYPE, ""), *members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.size = (
                member_type,
                link,
                5 if member_type == tarfile.REGTYPE else 0,
            )
            archive.addfile(member, io.BytesIO(b"Good."))
    return stream.getvalue()


def make_tar_bomb(member_type):
    member = tarfile.TarInfo("pos/1.txt")
    member.type, member.size = member_type, 4_000 * MB
    return compress_repeated(gzip.compress, member.tobuf(), b"\0", 4_000)


def make_parquet(table, groups=1):
    stream = io.BytesIO()
    with pq.ParquetWriter(stream, table.schema, compression="zstd", store_schema=False) as writer:
        for _ in range(groups):
            writer.write_table(table)
    return stream.getvalue()


def repeat_text(length, rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["a" * length])


def make_list_cell(values):
    cell = pa.ListArray.from_arrays([0, len(values)], values)
    return make_parquet(pa.table({"text": ["Cold"], "tags": cell}))


def make_store_parquet():
    columns = {field.name: pa.nulls(2_000, field.type) for field in store.SCHEMA}
    return make_parquet(pa.table(columns | {"text": repeat_text(5 * MB, 2_000)}))


TABLES = {
    "line.txt": (lambda: b"a" * 17 * MB, "line 1 reaches the limit"),
    "cell.csv": (lambda: b'text\n"' + b"a" * 17 * MB, "line 2 reaches the limit"),
    "columns.csv": (lambda: b"text" + b",a" * 4 * MB, "more than 16,384 columns"),
    "quotes.csv": (lambda: b"id,text\n" + b'x","y\n' * 100_000, "row after row opens a quote"),
    "string.json": (lambda: b'[{"text": "' + b"a" * 40 * MB, "row 1 is not valid JSON"),
    "deep.json": (lambda: f'[{{"text": {nest_arrays(101)}}}]'.encode(), "too large or deep"),
    "deeper.json": (lambda: f'[{{"text": {nest_arrays(MB)}}}]'.encode(), "too large or deep"),
    "lines.gz": (lambda: compress_repeated(gzip.compress, b"a", b"\n", 4_000), "unpacks to more"),
    "lines.xz": (lambda: compress_repeated(lzma.compress, b"a", b"\n", 4_000), "unpacks to more"),
    "truncated.bz2": (lambda: bz2.compress(b"Cold soup.")[:20] + bytes(20), "damaged archive"),
    "parquet.gz": (
        lambda: compress_repeated(gzip.compress, b"PAR1", b"\0", 4_000),
        "unpacks to more",
    ),
    "rows.parquet": (
        lambda: make_parquet(pa.table({"text": pa.nulls(MB, pa.string())}), 20),
        "unpacks to more",
    ),
    "repeats.parquet": (
        lambda: make_parquet(pa.table({"text": repeat_text(MB, 100_000)})),
        "unpacks to more",
    ),
    "list.parquet": (lambda: make_list_cell(pa.array(np.zeros(20 * MB, bool))), "unpacks to more"),
    "texts.parquet": (lambda: make_list_cell(repeat_text(MB, 10_000)), "unpacks to more"),
    "entities.xlsx": (
        lambda: make_workbook(
            [(STRINGS, "<sst", f"{ENTITY_BOMB}<sst"), (STRINGS, "Cold", "&e10;")]
        ),
        "damaged workbook",
    ),
    "styles.xlsx": (
        lambda: make_workbook([("xl/styles.xml", "</cellXfs>", "<xf/>" * 4 * MB + "</cellXfs>")]),
        "in xl/styles.xml, unpacks to more",
    ),
    "cells.xlsx": (
        lambda: make_workbook([(SHEET, "</row>", "<c/>" * 3 * MB + "</row>")]),
        "bytes of XML in or between",
    ),
    "repeats.xlsx": (
        lambda: make_workbook(
            [
                (STRINGS, "Cold", "a" * MB),
                (SHEET, "</row>", '<c t="s"><v>1</v></c>' * 10_000 + "</row>"),
            ]
        ),
        "unpacks to more",
    ),
    "order.xlsx": (
        lambda: make_workbook([(SHEET, '<row r="2"', '<row r="1"')]),
        "row 1 follows row 1",
    ),
    "bzip2.xlsx": (lambda: make_workbook([], zipfile.ZIP_BZIP2), "not compressed as Excel"),
}
CORPORA = {
    "entities.xml": (lambda: (ENTITY_BOMB + SEMEVAL.format("&e10;")).encode(), "amplification"),
    "deep.xml": (lambda: SEMEVAL.format("<b>" * 10_000).encode(), "depth"),
    "wide.xml": (lambda: SEMEVAL.format("<b/>" * 3 * MB).encode(), "bytes of XML in or between"),
    "deep.jsonl": (
        lambda: f'{{"text": "a", "id": {nest_arrays(5_000)}}}'.encode(),
        "too large or deep",
    ),
    "arts.json": (
        lambda: b'{"1": {"sentence": "a"}, "2": [\n' + (b"[]," * 1_000 + b"\n") * 6_000,
        "one JSON object of more than",
    ),
    "file.tar.gz": (lambda: make_tar_bomb(tarfile.REGTYPE), "unpacks to more"),
    "header.tar.gz": (lambda: make_tar_bomb(tarfile.GNUTYPE_LONGNAME), "unpacks to more"),
    "store.parquet": (make_store_parquet, "unpacks to more"),
    **{
        f"outside-{index}.tar": (partial(make_tar, member), "leads outside the archive")
        for index, member in enumerate(
            [
                ("../neg/1.txt", tarfile.REGTYPE, ""),
                ("/neg/1.txt", tarfile.REGTYPE, ""),
                ("neg/1.txt", tarfile.SYMTYPE, "../../private"),
                ("neg/1.txt", tarfile.LNKTYPE, "../private"),
            ]
        )
    },
}


@pytest.mark.parametrize("name", TABLES)
def test_analyze_rejects_oversized_input_before_loading_model(expect_error, name):
    create_content, expected_message = TABLES[name]
    Path(name).write_bytes(create_content())
    message = expect_error("analyze", name, "--model=unopened")
    assert message.startswith(name)
    assert expected_message in message


@pytest.mark.parametrize("name", CORPORA)
def test_ingest_rejects_oversized_input(expect_error, name):
    create_content, expected_message = CORPORA[name]
    Path(name).write_bytes(create_content())
    empty = "datasets: {}, vectors: {}, experiments: {}, analyzers: {}"
    Path("params.yaml").write_text(f"{{code: '', corpora: {{one: {{path: {name}}}}}, {empty}}}")
    message = expect_error("step", "ingest-corpus", "one", "--out=out")
    assert message.startswith(name)
    assert expected_message in message
    assert sorted(path.name for path in Path().iterdir()) == sorted([name, "params.yaml"])


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (f"code: {nest_arrays(300)}", "line 1 is nested more than 50 deep"),
        (ALIASES, "aliases expand"),
        ("code: &a [*a]", "aliases expand"),
        ("#" * MB, "more than 1,000,000 bytes"),
        ("code: !!bool maybe", "not valid YAML"),
    ],
    ids=["deep", "aliases", "loop", "long", "tag"],
)
def test_oversized_settings_are_rejected(expect_error, content, expected_message):
    Path("params.yaml").write_text(content)
    assert expected_message in expect_error("step", "ingest", "one", "--out=out")


def read_table(content):
    with open_table(io.BufferedReader(io.BytesIO(content)), "standard input", Layout()) as table:
        return list(table.rows)


def test_compressed_pipe_has_size_limit():
    with pytest.raises(PlauditError, match="standard input unpacks to more"):
        read_table(compress_repeated(gzip.compress, b"a", b"a" * 1_000 + b"\n", 300))


def test_deeply_nested_row_does_not_fail_other_rows():
    rows = read_table(
        "".join(f'{{"a": {nest_arrays(depth)}}}\n' for depth in (99, 100, 1)).encode()
    )
    assert [bool(row.error) for row in rows] == [False, True, False]


def test_workbook_external_entity_is_rejected():
    Path("private").write_text("secret")
    entity = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{Path("private").absolute().as_uri()}">]><sst'
    with pytest.raises(PlauditError, match="damaged workbook"):
        read_table(make_workbook([(STRINGS, "<sst", entity), (STRINGS, "Cold", "Cold &e; soup")]))


@pytest.mark.parametrize("corruption", ["truncated member", "truncated header", "corrupt header"])
def test_corrupt_tar_is_rejected(corruption):
    archive = make_tar(("neg/2.txt", tarfile.REGTYPE, ""))
    contents = {"truncated member": archive[:1024], "truncated header": archive[:1100]}
    Path("in.tar").write_bytes(contents.get(corruption, archive.replace(b"neg/2", b"neg/3")))
    with pytest.raises(PlauditError, match="damaged archive"):
        list(DatasetLoader().read(Source(path="in.tar")))


def test_link_in_tar_is_skipped_and_counted():
    Path("in.tar").write_bytes(make_tar(("neg/2.txt", tarfile.SYMTYPE, "../pos/1.txt")))
    loader = DatasetLoader()
    assert len(list(loader.read(Source(path="in.tar")))) == 1
    assert loader.notes == {"links and devices in the archive left out": 1}


def test_directory_with_symlink_cycle_is_read_once():
    Path("data").mkdir()
    Path("data/one.jsonl").write_text('{"text": "Cold soup."}')
    Path("data/again").symlink_to(".")
    assert len(list(DatasetLoader().read(Source(path="data")))) == 1
