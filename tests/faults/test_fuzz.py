"""For any mutation of a file, each reader returns rows or raises PlauditError."""

import io
import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pytest
from faults.test_bounds import make_parquet, make_tar, make_workbook
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from plaudit.config.params_file import ParamsFile
from plaudit.config.settings import Source
from plaudit.data import store
from plaudit.data.loader import DatasetLoader
from plaudit.data.results import read_results
from plaudit.data.tables import Layout, open_table
from plaudit.data.tables.parquet import read_parquet
from plaudit.data.writers import serialize_json
from plaudit.errors import PlauditError
from plaudit.inference.rows import read_entries
from plaudit.records import Aspect, Review
from plaudit.vectors.pretrained import read_vector_file

fuzz_settings = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "20")),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)

ASPECT = {"term": "soup", "start": 5, "end": 9, "polarity": "negative"}
ROW = {"id": 1, "status": "ok", "text": "Cold soup.", "aspects": [ASPECT]}
ANNOTATION = {"value": {"start": 5, "end": 9, "text": "soup", "labels": ["negative"]}}
SEEDS = {
    "rows.jsonl": f"{json.dumps(ROW)}\n" * 2,
    "wrapped.json": json.dumps({"reviews": [ROW, ROW]}, indent=1),
    "studio.json": json.dumps(
        [{"data": {"text": "Cold soup."}, "annotations": [{"result": [ANNOTATION]}]}]
    ),
    "doccano.jsonl": '{"text": "Cold soup.", "label": [[5, 9, "negative"]]}\n',
    "arts.json": '{"1": {"sentence": "Cold soup.", "term": "soup", "from": 5, "to": 9}}',
    "terms.csv": 'May\ntext,aspect,label,from,to\n"Cold, ""soup""",soup,-1,,\nHot tea,tea,1,4,7\n',
    "stars": "review;stars\nCold soup.;1\nHot tea;5\n",
    "results.csv": "id,status,text,confidence,aspects\n1,ok,'=Cold,0.5,[]\n",
    "semeval.xml": '<?xml version="1.0"?><Review rid="1"><sentence><text>Cold soup.</text>'
    '<Opinion target="soup" from="5" to="9" polarity="negative"/></sentence></Review>',
    "three.seg": "Cold $T$ .\nsoup\n-1\n汤 $T$\n很 冷\n0\n",
    "tokens.atepc": "Cold O -100\nsoup B-ASP Negative\nbowl I-ASP Negative\n\n汤 B-ASP 1\n",
    "qasc.txt": r"<question>Hot?<\question><answer>No.<\answer><label>negative<\label>",
    "glove.txt": "2 2\nsoup 0.1 0.2\ntea -1 3e-2\n",
}
FRAGMENTS = [
    *(character.encode() for character in "\0\r\n\t \"',;|[]{}<>&*!:\\-09汤\ufeff\x85\u2028²"),
    *b"null true [] {} NaN 1e999 \\ud800 &#0; text $T$ \xff \xff\xfe".split(),
    b"9" * 5_000,
]
EDGE_VALUES = [None, True, -1, 10**400, 0.5, float("inf"), "", "\ud800", "[", [], [[]], [None], {}]
edits = st.lists(
    st.tuples(
        st.randoms(use_true_random=True),
        st.sampled_from([0, 0, 1, 2, 5, 20, 10**6]),
        st.sampled_from([b"", *FRAGMENTS]) | st.binary(max_size=4),
    ),
    min_size=1,
    max_size=3,
)


def mutate(content, changes, *, keep_length=False):
    for random, length, fragment in changes:
        start = random.randint(0, len(content))
        content = (
            content[:start]
            + fragment
            + content[start + (len(fragment) if keep_length else length) :]
        )
    return content


def run_all_readers(name, content):
    note(repr(content))
    path = Path(name)
    path.write_bytes(content)
    with suppress(PlauditError):
        store.write_reviews(Path("stored"), DatasetLoader().read(Source(path=name)))
    with suppress(PlauditError), open_table(path, name, Layout()) as table:
        serialize_json(list(read_entries(table, None)))
    with suppress(PlauditError):
        serialize_json(list(read_results(path)))
    with suppress(PlauditError):
        read_vector_file(path)


@pytest.mark.parametrize("name", SEEDS)
@fuzz_settings
@given(edits)
def test_readers_handle_mutated_text(name, changes):
    run_all_readers(name, mutate(SEEDS[name].encode(), changes))


def swap_value(value, random):
    """Replace a randomly chosen nested value with one of EDGE_VALUES."""
    if not (value and isinstance(value, dict | list)) or random.random() < 0.2:
        return random.choice(EDGE_VALUES)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = swap_value(value[key], random)
    return value


@fuzz_settings
@given(
    st.sampled_from([name for name in SEEDS if ".json" in name]), st.randoms(use_true_random=True)
)
def test_readers_handle_unexpected_json_types(name, random):
    value, _ = json.JSONDecoder().raw_decode(SEEDS[name])
    run_all_readers(name, json.dumps(swap_value(value, random)).encode())


def test_corrupt_parquet_footer_does_not_abort_process(binaries):
    """Some of these mutations make pyarrow abort when column metadata is accessed."""
    original = binaries["parquet"]
    footer_size = int.from_bytes(original[-8:-4], "little") + 8
    for start in range(len(original) - footer_size, len(original) - 8):
        content = io.BytesIO(original[:start] + b"\0" + original[start + 1 :])
        with suppress(PlauditError):
            assert len(list(read_parquet(content, "damaged"))) <= 1


def test_vector_file_with_single_token_first_line_is_rejected():
    Path("glove.txt").write_text("*2\nsoup 0.1 0.2\n")
    with pytest.raises(PlauditError, match="holds no usable vectors"):
        read_vector_file(Path("glove.txt"))


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    store_path = tmp_path_factory.mktemp("fuzz") / "store"
    store.write_reviews(store_path, [Review("1", "Cold soup.", (Aspect(**ASPECT),))])
    return {
        "tar": make_tar(("neg/" + "汤" * 50 + ".txt", b"0", "")),
        "xlsx": make_workbook([]),
        "parquet": make_parquet(pa.Table.from_pylist([ROW])),
        "store": store_path.read_bytes(),
    }


@pytest.mark.parametrize("name", ["tar", "xlsx", "parquet", "store"])
@fuzz_settings
@given(edits)
def test_readers_handle_mutated_binary_file(binaries, name, changes):
    run_all_readers(name, mutate(binaries[name], changes, keep_length=True))


@fuzz_settings
@given(st.sampled_from(["sheet1", "sharedStrings", "workbook", "styles", "Content_Types"]), edits)
def test_readers_handle_mutated_workbook_part(binaries, part, changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(binaries["xlsx"])) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), changes if part in name else []))
    run_all_readers("xlsx", stream.getvalue())


@fuzz_settings
@given(edits)
def test_params_file_handles_mutated_yaml(changes):
    content = (Path(__file__).parent.parent / "tiny_params.yaml").read_bytes()
    Path("params.yaml").write_bytes(mutate(content, changes))
    with suppress(PlauditError):
        ParamsFile(Path("params.yaml"), ParamsFile.find_dvc_errors)
