import gzip
import struct
from pathlib import Path

import pytest

from plaudit.errors import PlauditError
from plaudit.vectors.pretrained import read_vector_file

GLOVE = "the 0.5 -1\ncafé 2.5e-1 3\n".encode()
BINARY = (
    b"2 2\nthe " + struct.pack("<2f", 0.5, -1) + "\ncafé ".encode() + struct.pack("<2f", 0.25, 3)
)


def read_table(name, content):
    Path(name).write_bytes(content)
    return read_vector_file(Path(name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("glove.txt.gz", gzip.compress(GLOVE)),
        ("windows.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n\r\n")),
        ("word2vec.vec", b"2 2\n" + GLOVE.replace(b"\n", b" \n")),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_file_format_gives_same_table(name, content):
    table = read_table(name, content)
    assert (table.words, table.rows.tolist()) == (["the", "café"], [[0.5, -1], [0.25, 3]])


def test_words_may_contain_spaces():
    assert read_table("glove.txt", GLOVE + b". . . 1 2\nroom 101 1 2\n").words[2:] == [
        ". . .",
        "room 101",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.txt", GLOVE + b"lid 0.5", "line 3 is not a word followed by 2 numbers"),
        ("long.txt", GLOVE + b"lid 0.5 0.5 0.5", "line 3 is not a word followed by 2 numbers"),
        ("commas.txt", b"the 0,5 1,5", "line 1 is not a word followed by 2 numbers"),
        ("nan.txt", b"the nan 1", "holds no usable vectors"),
        ("words.txt", b"the\nlid\n", "holds no usable vectors"),
        ("empty.txt", b"", "holds no usable vectors"),
        ("cut.bin", BINARY[:-3], "is not a binary word2vec file"),
        ("text.bin", GLOVE, "is not a binary word2vec file"),
        ("empty.bin", b"", "is not a binary word2vec file"),
        ("plain.bin.gz", BINARY, "is not a binary word2vec file"),
        ("binary.vec", BINARY, "line 2 is not UTF-8 text.*needs the suffix .bin"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_invalid_file_is_rejected(name, content, message):
    with pytest.raises(PlauditError, match=f"^{name} {message}"):
        read_table(name, content)
