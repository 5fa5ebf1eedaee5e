"""Validation of a single request, and its response."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rest import wait_until
from starlette.exceptions import HTTPException

from plaudit import PlauditError
from plaudit.records import MAX_TEXT_LENGTH
from plaudit.server import admission, schema
from plaudit.server.models import ModelManager

TEXT = "The service was slow, but the food was great."


def test_response_matches_openapi_schema(client, local_analyzer):
    document = client.get("/openapi.json").json()
    example = document["paths"]["/analyze"]["post"]["requestBody"]["content"]["application/json"]
    response = client.analyze(*example["example"]["texts"], {"text": TEXT, "aspects": ["food"]}, 5)

    assert response["model"] == {
        "name": local_analyzer.analyze(TEXT)[0]["model"],
        "task": "analyzer",
    }
    assert [result["status"] for result in response["results"]] == ["ok", "ok", "failed"]
    schema.AnalyzeResponse.model_validate(response, extra="forbid", strict=True)
    assert client.get("/health").json() == {"status": "ok", "model": response["model"]}
    assert client.analyze() == {"model": response["model"], "results": []}


def test_invalid_row_fails_alone(client):
    results = client.analyze(["a list"], "x" * (MAX_TEXT_LENGTH + 1), TEXT)["results"]
    assert [result["status"] for result in results] == ["failed", "failed", "ok"]
    assert "row 2 has more than 1,000,000 characters" in results[1]["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_body_needs_no_content_type_and_may_have_byte_order_mark(client, local_analyzer, encoding):
    body = '{"texts": ["Café\nfood"]}'.encode(encoding)
    assert client.post(data=body).json()["results"] == local_analyzer.analyze("Café\nfood")


def test_nan_and_surrogates_produce_valid_json(client):
    body = b'{"texts": [NaN, {"id": [1e999], "text": "Good \\ud83d food"}], "aspects": ["\\udc00"]}'
    content = client.post(data=body).content.decode()
    first, second = json.loads(content, parse_constant=pytest.fail)["results"]
    assert (first["status"], second["text"]) == ("empty", "Good \ud83d food")


INVALID_BODIES = {
    "nothing": (b"", 400, "line 1, column 1"),
    "broken": (b'{"texts": ["' + b"x" * 100_000, 400, "Unterminated string"),
    "latin-1": ('{"texts": ["Café"]}'.encode("latin-1"), 400, "not UTF-8"),
    "long number": (b'{"texts": [' + b"9" * 5_000 + b"]}", 400, "number"),
    "bare list": (b'["Good food"]', 422, "no list `texts`"),
    "one text": (b'{"texts": "Good food"}', 422, "no list `texts`"),
    "misspelt": (b'{"texts": [], "\\ud83daspect' + b"s" * 100_000 + b'": 1}', 422, "unknown field"),
    "bad aspects": (b'{"texts": [], "aspects": [1]}', 422, "must be a list"),
    "deep": (b'{"texts": [{"text": "a", "id": ' + b"[" * 500 + b"]" * 500 + b"}]}", 413, "nested"),
    "deeper": (b"[" * 100_000, 413, "nested"),
    "many texts": (json.dumps({"texts": [""] * 10_001}), 413, "10,000 texts"),
    "many values": (json.dumps({"texts": [[0] * 500_000]}), 413, "500,000 values"),
    "repeated aspects": (
        json.dumps({"texts": [""] * 10_000, "aspects": ["a" * 450, "b" * 450]}),
        413,
        "once for each text",
    ),
    "large": (b" " * 8_000_001, 413, "8,000,000 bytes"),
    "large in chunks": ([b" " * 100_000] * 81, 413, "8,000,000 bytes"),
}


@pytest.mark.parametrize("case", INVALID_BODIES)
def test_rejection_reports_cause_concisely(client, case):
    body, status, cause = INVALID_BODIES[case]
    response = client.post(data=iter(body) if isinstance(body, list) else body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert len(response.content) < 250
    assert (
        client.get_metric("plaudit_queue_bytes") == client.get_metric("plaudit_queue_requests") == 0
    )


def test_oversized_request_is_rejected_before_upload(client):
    with client.start_upload(10**12) as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_stalled_or_aborted_upload_frees_queue_capacity(client, monkeypatch):
    with client.start_upload(100, b'{"texts"'):
        wait_until(lambda: client.get_metric("plaudit_queue_bytes") == 8)
    wait_until(lambda: client.get_metric("plaudit_queue_requests") == 0)
    monkeypatch.setattr(admission, "UPLOAD_TIMEOUT_SECONDS", 0.05)
    with client.start_upload(100, b'{"texts"') as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 408")
    assert client.get_metric("plaudit_queue_bytes") == 0


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "id", "aspects", "question", "term"]), inner)
    ),
)


@given(st.lists(VALUES, max_size=4))
def test_any_rows_get_one_result_each(client, rows):
    response = client.post(data=json.dumps({"texts": rows}))
    assert len(json.loads(response.content, parse_constant=pytest.fail)["results"]) == len(rows)


@given(
    st.binary(max_size=30) | VALUES.map(lambda terms: json.dumps({"texts": [], "aspects": terms}))
)
def test_any_body_is_parsed_or_rejected(body):
    try:
        parsed = admission.parse_body(body)
    except HTTPException, PlauditError:
        return
    assert all(isinstance(term, str) and term for term in parsed.terms)


def test_torch_models_are_served_and_reject_unsupported_requests(
    start_server, trained_project, analyzer
):
    composed, documents, polarity = (
        start_server(ModelManager(str(trained_project.model(name))))
        for name in ("reviews", "documents", "asgcn")
    )
    assert composed.analyze(TEXT)["results"] == analyzer.analyze(TEXT)
    assert polarity.analyze(TEXT, aspects=["food"])["results"][0]["aspects"][0]["polarity"]
    response = documents.post(json={"texts": [TEXT] * 3, "aspects": ["food"]})
    assert (response.status_code, "cannot classify requested aspects" in response.text) == (
        422,
        True,
    )


def test_metrics_count_responses_without_client_controlled_labels(start_server, models):
    client = start_server(models)
    results = client.analyze(TEXT, TEXT, "", aspects=["food", "service"])["results"]
    client.post(data="broken")
    client.get("/unknown-path")
    polarities = [aspect["polarity"] for result in results for aspect in result["aspects"]]
    expected = {
        'plaudit_requests_total{code="200"}': 1,
        'plaudit_requests_total{code="400"}': 1,
        'plaudit_rows_total{status="ok"}': 2,
        'plaudit_rows_total{status="empty"}': 1,
        f'plaudit_aspects_total{{polarity="{polarities[0]}"}}': polarities.count(polarities[0]),
        "plaudit_request_seconds_count": 1,
        "plaudit_batch_rows_sum": 3,
    }
    assert {name: client.get_metric(name) for name in expected} == expected
    assert "unknown-path" not in client.get("/metrics").text
