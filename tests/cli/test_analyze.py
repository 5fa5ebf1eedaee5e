import bz2
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from plaudit import PlauditError
from plaudit.data.tables import Layout, open_table
from plaudit.inference.rows import analyze_entries, read_entries

TEXTS = ["The service at the café was slow.", "", "Great food 👍"]
LINES = "".join(f"{text}\n" for text in TEXTS)
JSON_LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)


def parse_json_lines(output):
    return [json.loads(line, parse_constant=pytest.fail) for line in output.split("\n")[:-1]]


@pytest.fixture
def analyze_command(trained_project):
    return "analyze", "--model", trained_project.model("reviews")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reviews.txt", LINES.encode()),
        ("windows.txt", LINES.replace("\n", "\r\n").rstrip().encode("utf-8-sig")),
        ("reviews.txt.gz", gzip.compress(LINES.encode())),
        ("reviews.jsonl", f"\n{JSON_LINES}\n".encode()),
        ("reviews.JSON.gz", gzip.compress(JSON_LINES.encode())),
        ("-", LINES.encode()),
        ("-", JSON_LINES.encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_input_format_matches_python_api(
    cli, analyze_command, analyzer, monkeypatch, name, content
):
    if name == "-":
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    else:
        Path(name).write_bytes(content)
    status, stdout, stderr = cli(*analyze_command, name)
    assert (status, parse_json_lines(stdout)) == (0, analyzer.analyze(TEXTS))
    source = "standard input" if name == "-" else name
    columns = (
        "text from 'text'"
        if "json" in name.lower() or b"{" in content[:1]
        else "one review per line"
    )
    assert stderr == f"Reading {source}: {columns}.\n2 ok, 1 empty\n"


def test_project_starter_is_found_from_subdirectory(cli, trained_project, analyzer, monkeypatch):
    monkeypatch.chdir(trained_project.root / "data")
    stdout = cli("analyze", "--text", "Cold soup.", "--aspects", "soup, wine").out
    assert parse_json_lines(stdout) == analyzer.analyze("Cold soup.", ["soup", "wine"])


def test_malformed_rows_fail_individually(cli, analyze_command):
    rows = ["{broken", '{"id": "a", "text": "Soup \\ud83d"}', "[1]", '{"id": Infinity, "text": 5}']
    Path("export").write_text("\n".join(rows))
    status, stdout, _ = cli(*analyze_command, "export")
    results = parse_json_lines(stdout)
    assert status == 0
    assert [result["id"] for result in results] == [1, "a", 3, 4]
    assert [result["status"] for result in results] == ["failed", "ok", "failed", "failed"]
    assert results[0]["error"].startswith("export line 1 is not valid JSON")
    assert results[1]["text"] == "Soup \ud83d"


def test_text_column_selects_another_field(
    cli, expect_error, analyze_command, analyzer, write_rows
):
    path = write_rows([{"Note": "Slow service."}])
    assert parse_json_lines(
        cli(*analyze_command, path, "--text-column", "note").out
    ) == analyzer.analyze("Slow service.")
    assert "--text-column" in expect_error(*analyze_command, path)


def test_misspelled_text_column_is_rejected(expect_error, analyze_command, write_rows):
    path = write_rows([{"overall": 1, "summary": "Slow service."}])
    assert "no column 'sumary'" in expect_error(*analyze_command, path, "--text-column", "sumary")


@pytest.mark.parametrize(
    ("name", "decompress"),
    [("new/out.jsonl", bytes), ("out.jsonl.GZ", gzip.decompress), ("out.bz2", bz2.decompress)],
)
def test_results_are_written_to_output_file(cli, analyze_command, analyzer, name, decompress):
    Path("in.txt").write_bytes(LINES.encode())
    assert cli(*analyze_command, "in.txt", "--out", name)[:2] == (0, "")
    assert parse_json_lines(decompress(Path(name).read_bytes()).decode()) == analyzer.analyze(TEXTS)


def test_results_never_overwrite_the_input(expect_error, shell, analyze_command):
    Path("in.txt").write_text("Cold soup.\n")
    Path("link.txt").symlink_to("in.txt")
    assert "is the input" in expect_error(*analyze_command, "in.txt", "--out", "link.txt")
    for redirected in "- --out in.txt < in.txt", "in.txt >> in.txt":
        status, _, stderr = shell("sh", "-c", f"plaudit analyze {redirected}", check=False)
        assert (status, "is the input" in stderr) == (2, True)
    assert Path("in.txt").read_text() == "Cold soup.\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Fine.\nCafé\n".encode("cp1252"), "a.txt line 2 is not UTF-8"),
        ("a.txt.gz", gzip.compress(b"Fine.\n" * 99)[:-9], "a.txt.gz is a damaged archive"),
        ("a.json", b'[{"text": "Fine."}, {"te', "a.json row 2 is not valid JSON"),
        ("a.jsonl", b"Fine.\n", "No row of a.jsonl could be analysed"),
        ("a.csv", b"1,Fine.\n2,Cold.\n", "a.csv has no header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_input_preserves_existing_output(
    expect_error, analyze_command, name, content, message
):
    Path(name).write_bytes(content)
    Path("out.jsonl").write_text("earlier")
    assert message in expect_error(*analyze_command, name, "--out", "out.jsonl", "--force")
    assert {path.name for path in Path().iterdir()} == {name, "out.jsonl"}
    assert Path("out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Cold soup. " * 40], "pass a review with --text"),
        (["a.txt", "--text", "Fine."], "Pass one input"),
        (["--text", "Fine.", "--out", "a.xlsx"], "plaudit report"),
        (["--text", "Fine.", "--out", "s3://bucket/a.csv"], "must be a local file"),
        (["a.txt", "--least-certain", "5"], "requires --label-studio"),
        (["--text", "Fine.", "--model", "~nobody-at-all/model"], "is not a model"),
        (["--text", "Fine.", "--model", "models:/reviews/1"], "There is no registry"),
    ],
)
def test_invalid_arguments_report_a_hint(expect_error, arguments, message):
    assert message in expect_error("analyze", *arguments)


def test_polarity_model_requires_aspects(expect_error, trained_project):
    assert "--aspects" in expect_error(
        "analyze", "--model", trained_project.model("asgcn"), "--text", "Fine."
    )


def test_closed_output_pipe_prints_no_error(onepass):
    Path("many.txt").write_text("Cold soup.\n" * 3000)
    command = ["plaudit", "analyze", "many.txt", "--model", onepass]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        first = json.loads(process.stdout.readline())
        process.stdout.close()
        assert first["id"] == 1
        assert process.stderr.read() == b"Reading many.txt: one review per line.\n"


@pytest.mark.parametrize("name", ["earlier.csv", "earlier.jsonl", "earlier.parquet"])
def test_earlier_results_do_not_restrict_analysis(cli, analyze_command, analyzer, name):
    cli(*analyze_command, "--text", TEXTS[0], "--aspects", "café", "--out", name)
    (result,) = parse_json_lines(cli(*analyze_command, name).out)
    assert result["aspects"] == analyzer.analyze(TEXTS[0])[0]["aspects"]
    assert "café" in str(result["input_aspects"])
    assert "not_mentioned" not in result


def test_category_column_is_copied_to_results(cli, analyze_command, analyzer):
    Path("in.csv").write_text("Comment,Aspects\nCold soup.,Food\n")
    _, stdout, stderr = cli(*analyze_command, "in.csv")
    assert parse_json_lines(stdout) == [
        analyzer.analyze("Cold soup.")[0] | {"input_Aspects": "Food"}
    ]
    assert stderr.startswith("Reading in.csv: text from 'Comment', ")


def test_term_list_in_json_row_restricts_analysis(cli, analyze_command, analyzer, write_rows):
    _, stdout, stderr = cli(
        *analyze_command, write_rows([{"text": "Cold soup.", "aspects": ["soup", "tea"]}])
    )
    assert parse_json_lines(stdout) == analyzer.analyze("Cold soup.", "soup,tea")
    assert "aspects from 'aspects'" in stderr


def test_aspect_column_restricts_analysis(analyzer):
    Path("in.csv").write_text('text,Terms,aspects\nCold soup.,"soup, tea",Food\nHot tea.,,Drink\n')

    def analyze_file(aspect_column):
        with open_table(Path("in.csv"), "in.csv", Layout()) as table:
            entries = read_entries(table, None, aspect_column=aspect_column)
            return list(analyze_entries(analyzer, entries))

    requested, blank = analyze_file("terms")
    expected = analyzer.analyze("Cold soup.", "soup,tea")[0]
    assert requested == expected | {"Terms": "soup, tea", "input_aspects": "Food"}
    assert blank["aspects"] == analyzer.analyze("Hot tea.")[0]["aspects"]
    with pytest.raises(PlauditError, match=r"no column 'term'.*--aspect-column"):
        analyze_file("term")
