from pathlib import Path

import pytest

from plaudit.config.params_file import ParamsFile
from plaudit.config.settings import Dataset, Source
from plaudit.errors import PlauditError

PARAMS = """\
code: requirements.txt
datasets:
  kettles:
    path: data/kettles.jsonl
    split: {dev: 0.2}
corpora:
  shop:
    path: data/shop.json
    word2vec:
      epochs: 2
vectors:
  pipelines: [en_core_web_lg]
experiments:
  first:
    model: asgcn
    dataset: kettles
    general: en_core_web_lg
    domain: shop
analyzers:
  reviews: {extractor: first, polarity: first, dataset: kettles}
"""


def load_params(text, encoding="utf-8"):
    Path("params.yaml").write_bytes(text.encode(encoding))
    return ParamsFile(Path("params.yaml")).params


def test_settings_are_typed_and_have_defaults():
    params = load_params(PARAMS)
    assert (params.corpora["shop"].word2vec.epochs, params.datasets["kettles"].split.dev) == (
        2,
        0.2,
    )
    assert params.corpora["shop"].word2vec.window == 5


def test_windows_line_endings_and_bom_are_accepted():
    assert load_params(PARAMS.replace("\n", "\r\n"), "utf-8-sig") == load_params(PARAMS)


@pytest.mark.parametrize(
    ("valid", "invalid", "location", "hint"),
    [
        ("epochs", "epocs", "line 10, corpora.shop.word2vec.epocs", "Did you mean 'epochs'?"),
        ("corpora", "Corpora", "line 6, Corpora", "Did you mean 'corpora'?"),
        ("path: data/k", "pth: data/k", "line 4, datasets.kettles.pth", "Did you mean 'path'?"),
        (
            "dev:",
            "xyz:",
            "line 5, datasets.kettles.split.xyz",
            "Choose from: dev, gate, group_key, test.",
        ),
        ("epochs: 2", "epochs: two", "line 10, corpora.shop.word2vec.epochs", "not 'two'"),
        ("epochs: 2", "epochs: 0", "line 10, corpora.shop.word2vec.epochs", "equal to 1, not 0"),
        ("0.2", "0.9", "line 5, datasets.kettles.split", "add up to less than 1"),
        ("0.2", ".nan", "line 5, datasets.kettles.split.dev", "finite"),
        ("    model: asgcn\n", "", "line 14, experiments.first.model", "required. Add it."),
        ("domain: shop", "domain: shops", "line 18, experiments.first.domain", "mean 'shop'?"),
        ("polarity: first", "polarity: frist", "line 20, analyzers.reviews.polarity", "'first'?"),
        ("  reviews:", "  first:", "line 19, analyzers", "'first' is taken"),
        ("  shop:", "  none:", "line 6, corpora", "'none' is taken"),
        ("  shop:", "  my shop:", "line 7, corpora.my shop", "not 'my shop'"),
        ("split: {dev: 0.2}", "sha256: abc", "line 5, datasets.kettles.sha256", "not 'abc'"),
        ("split: {dev: 0.2}", "test: t.xml", "line 3, datasets.kettles", "name the `train` file"),
        (
            "split: {dev: 0.2}",
            "train: ../t",
            "line 5, datasets.kettles.train",
            "inside the directory",
        ),
        ("    domain", "\tdomain", "is not valid YAML", "line 18"),
        ("domain: shop", "model: dtda", "is not valid YAML", 'duplicate key "model"'),
    ],
)
def test_error_message_has_line_number_and_hint(valid, invalid, location, hint):
    with pytest.raises(PlauditError) as caught:
        load_params(PARAMS.replace(valid, invalid))
    assert str(caught.value).startswith(f"params.yaml {location}")
    assert hint in str(caught.value)


@pytest.mark.parametrize("text", ["", "- a list", "code: café"])
def test_file_without_settings_is_rejected(text):
    with pytest.raises(PlauditError, match=r"^params\.yaml "):
        load_params(text, "cp1252")


def test_missing_file_suggests_init():
    with pytest.raises(PlauditError, match="plaudit init"):
        ParamsFile(Path("params.yaml"))


def test_published_splits_are_resolved_under_path():
    sources = Dataset(path="s3://bucket/set/", train="a.xml", test="b.xml").get_sources()
    assert {split: source.path for split, source in sources.items()} == {
        "train": "s3://bucket/set/a.xml",
        "test": "s3://bucket/set/b.xml",
    }


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("https://ann:p@ss@example.com/a.xml?signature=1", "https://example.com/a.xml"),
        ("https://ann:pa?ss@example.com/a.xml", "https://example.com/a.xml"),
        ("data/ann@home/what?.xml", "data/ann@home/what?.xml"),
    ],
)
def test_source_name_omits_credentials(path, name):
    assert Source(path=path).name == name


def test_null_split_names_no_file():
    assert list(Dataset(path="set", train="a.xml", dev=None).get_sources()) == ["train"]


def test_unused_sections_and_vectors_may_be_omitted():
    params = load_params(
        "code: .\ndatasets: {a: {path: a}}\nexperiments: {b: {model: linear, dataset: a}}"
    )
    assert (params.experiments["b"].vector_names, params.corpora, params.students) == ([], {}, {})


def test_vectors_may_be_a_name_a_list_or_none():
    params = load_params(
        PARAMS.replace("general: en_core_web_lg", "general: none").replace(
            "domain: shop", "domain: [shop, en_core_web_lg]"
        )
    )
    assert params.experiments["first"].vector_names == ["shop", "en_core_web_lg"]


def test_all_errors_are_reported_at_once_in_line_order():
    text = PARAMS.replace("path: data/k", "pth: data/k").replace("dev: 0.2", "dev: many")
    text = text.replace("epochs: 2", "epochs: 0").replace("polarity: first", "polarity: frist")
    with pytest.raises(PlauditError) as caught:
        load_params(text)
    assert [line.partition(":")[0] for line in str(caught.value).splitlines()] == [
        "params.yaml line 4, datasets.kettles.pth",
        "params.yaml line 5, datasets.kettles.split.dev",
        "params.yaml line 10, corpora.shop.word2vec.epochs",
        "params.yaml line 20, analyzers.reviews.polarity",
    ]
