"""A field that is added to the result schema reaches every format that derives from it."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fastapi import FastAPI

from plaudit.data import writers

NEW_RECORD = """
class ReasonRecord(TypedDict):
    phrase: Annotated[str, Field(description="The new field.")]
    offsets: list[int]
    weight: NotRequired[float]
    is_implicit: bool | None


class ResultRecord("""
NEW_FIELD = "    reasons: NotRequired[list[ReasonRecord]]\n    question: "
DERIVED_MODULES = (
    *("data.result_schema", "data.results", "data.writers", "data.result_verification"),
    *("server.schema", "tracking.packaging"),
)
OLD_RESULT = {"id": "1", "status": "ok", "text": "Too hot.", "aspects": [], "model": "linear-1"}
REASONS = [
    {"phrase": "Too hot", "offsets": [0, 7], "weight": 0.5, "is_implicit": False},
    {"phrase": "hot", "offsets": [], "is_implicit": None},
]
RESULTS = [OLD_RESULT | {"reasons": REASONS}, OLD_RESULT]


@pytest.fixture(scope="module")
def extended():
    """Fresh copies of the derived modules, after an edit to the schema's source alone."""
    for name in DERIVED_MODULES:  # so that no other module imports a copy
        import_module(f"plaudit.{name}")
    modules = SimpleNamespace()
    with pytest.MonkeyPatch.context() as patch:
        for name in DERIVED_MODULES:
            module = ModuleType(f"plaudit.{name}")
            source = Path(sys.modules[module.__name__].__file__).read_text(encoding="utf-8")
            if name == "data.result_schema":
                source = source.replace("\nclass ResultRecord(", NEW_RECORD)
                source = source.replace("    question: ", NEW_FIELD)
            patch.setitem(sys.modules, module.__name__, module)
            exec(source, vars(module))
            setattr(modules, name.partition(".")[2], module)
    return modules


def save_results(writers_module, results, name):
    with Path("results.jsonl").open("wb") as stream:
        writers_module.write_results(results, stream)
    writers_module.convert_results(Path("results.jsonl"), Path(name), name)
    return Path(name)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_new_field_round_trips(extended, name):
    path = save_results(extended.writers, RESULTS, name)
    assert list(extended.results.read_results(path)) == RESULTS


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_file_without_new_field_is_read_and_recognised(extended, name):
    path = save_results(writers, [OLD_RESULT], name)
    assert list(extended.results.read_results(path)) == [OLD_RESULT]
    assert extended.result_verification.fingerprint_results(path) is not None


def test_new_field_has_nested_arrow_type_even_without_values(extended):
    schema = pq.read_schema(save_results(extended.writers, [OLD_RESULT], "a.parquet"))
    fields = {"phrase": pa.string(), "offsets": pa.list_(pa.int32())}
    fields |= {"weight": pa.float64(), "is_implicit": pa.bool_()}
    assert schema.field("reasons").type == pa.list_(pa.struct(fields))


def test_new_field_reaches_openapi(extended):
    app = FastAPI()
    app.post("/analyze", response_model=extended.schema.AnalyzeResponse)(lambda: None)
    schemas = app.openapi()["components"]["schemas"]
    reasons = schemas["ResultRecord"]["properties"]["reasons"]
    assert reasons["items"] == {"$ref": "#/components/schemas/ReasonRecord"}
    assert schemas["ReasonRecord"]["properties"]["phrase"]["description"] == "The new field."
    assert schemas["ReasonRecord"]["required"] == ["phrase", "offsets", "is_implicit"]


def test_new_field_reaches_mlflow_signature(extended):
    reasons = extended.packaging.create_signature().outputs.input_dict()["reasons"].to_dict()
    assert (reasons["type"], reasons["required"]) == ("array", False)
    assert reasons["items"]["properties"] == {
        "phrase": {"type": "string", "required": True},
        "offsets": {"type": "array", "items": {"type": "long"}, "required": True},
        "weight": {"type": "double", "required": False},
        "is_implicit": {"type": "boolean", "required": True},
    }
