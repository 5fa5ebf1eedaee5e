"""A directory and an S3 prefix yield the same files. The S3 client is a mock."""

import io
import json
from pathlib import Path
from unittest.mock import Mock

import pytest

from plaudit.config.settings import Source
from plaudit.errors import PlauditError
from plaudit.io import s3
from plaudit.io.sources import open_source

METADATA = """_SUCCESS _committed_4211 _started_4211 _committed_vacuum77 _metadata _common_metadata
_temporary/0/part-0.csv _spark_metadata/0 _delta_log/00000000000000000000.json day=1_$folder$
day=1/_SUCCESS .part-0.csv.crc .git/config __MACOSX/a.csv Thumbs.db ~$reviews.xlsx"""
DATA = "_committed_buyers.csv _reviews.csv _started_2026.csv day=1/part-0.csv day=1-late.csv"


@pytest.fixture(params=["directory", "prefix"])
def read_source(request, monkeypatch):
    """Store files, given as {path: content}, and return the contents that `open_source` yields."""

    def store_and_read(contents):
        for name, content in contents.items():
            Path("export", name).parent.mkdir(parents=True, exist_ok=True)
            Path("export", name).write_text(content)
        client = Mock()
        entries = [{"Key": f"export/{name}", "ETag": "e"} for name in sorted(contents)]
        client.get_paginator().paginate.return_value = [{"Contents": entries}]
        client.get_object = lambda Bucket, Key: {"Body": io.BytesIO(Path(Key).read_bytes())}
        client.download_file = lambda bucket, key, target: Path(key).copy(target)
        monkeypatch.setattr(s3, "_create_client", lambda: client)
        location = "export" if request.param == "directory" else "s3://shop/export/"
        with open_source(Source(path=location)) as files:
            return [file.read_text() for file in files]

    return store_and_read


def test_metadata_is_skipped_and_data_with_similar_names_is_read(read_source):
    assert read_source({name: name for name in f"{METADATA} {DATA}".split()}) == DATA.split()


@pytest.mark.parametrize(
    ("log_path", "entry"),
    [
        ("_delta_log/00000000000000000000.json", {"remove": {"path": "old%20part.csv"}}),
        ("_committed_12", {"added": ["new.csv"], "removed": ["gone.csv", "old part.csv"]}),
    ],
)
def test_file_removed_by_transaction_log_is_rejected(read_source, log_path, entry):
    contents = {log_path: json.dumps(entry), "new.csv": "new"}
    assert read_source(contents) == ["new"]
    with pytest.raises(PlauditError, match=r"old part\.csv, which its transaction log"):
        read_source(contents | {"old part.csv": "old"})


@pytest.mark.parametrize(
    ("marker", "message"),
    [("_started_12", "never committed"), (f"_delta_log/{40:020}.json", "without its first commit")],
)
def test_incomplete_transaction_log_is_rejected(read_source, marker, message):
    with pytest.raises(PlauditError, match=message):
        read_source({marker: "", "part-00000-tid-12-a1.csv": "rows"})


def test_broken_link_in_directory_is_rejected():
    Path("export").mkdir()
    Path("export/a.csv").touch()
    Path("export/b.csv").symlink_to("/unmounted/b.csv")
    with (
        pytest.raises(PlauditError, match=r"b\.csv is a broken"),
        open_source(Source(path="export")),
    ):
        pass
