"""Batching and queueing of concurrent requests."""

import json

import pytest
from rest import wait_until

from plaudit.server import admission, batching

TEXT = "The service was slow, but the food was great."


@pytest.fixture
def busy_client(start_server, models, blocking_model):
    """A server whose threads are blocked by two requests, until `blocking_model` is released."""
    client = start_server(models)
    for _ in range(2):
        blocking_model.submit_blocked(client, "BLOCK")
    blocking_model.batches.clear()
    return client


def wait_for_queue(client, count):
    wait_until(lambda: client.get_metric("plaudit_queue_requests") == count)


def test_batched_requests_keep_their_row_numbers_and_aspects(
    busy_client, blocking_model, pool, local_analyzer
):
    requests = [
        ([TEXT, 5, f"Cold soup, {index} times."], [None, ["soup"], "food"][index % 3])
        for index in range(9)
    ]
    futures = [
        pool.submit(busy_client.analyze, *texts, aspects=aspects) for texts, aspects in requests
    ]
    wait_for_queue(busy_client, 11)
    blocking_model.release.set()
    results = [future.result()["results"] for future in futures]

    assert list(map(len, blocking_model.batches)) == [18]
    assert results == [local_analyzer.analyze(*request) for request in requests]


def test_model_exception_fails_only_its_request(busy_client, blocking_model, pool):
    texts = [TEXT, TEXT, "FAIL", TEXT, TEXT]
    futures = [pool.submit(busy_client.post, json={"texts": [text]}) for text in texts]
    wait_for_queue(busy_client, 7)
    blocking_model.release.set()
    assert [future.result().status_code for future in futures] == [200, 200, 500, 200, 200]
    assert "secret" not in futures[2].result().text


def test_small_request_is_not_starved_by_large_one(busy_client, blocking_model, pool):
    large = pool.submit(busy_client.analyze, *(f"{TEXT} {index}" for index in range(500)))
    wait_for_queue(busy_client, 3)
    small = pool.submit(busy_client.analyze, "Cold soup.")
    wait_for_queue(busy_client, 4)
    blocking_model.release.set()

    assert [result["id"] for result in large.result()["results"]] == list(range(1, 501))
    assert small.result()["results"][0]["status"] == "ok"
    (shared,) = (batch for batch in blocking_model.batches if "Cold soup." in batch)
    assert shared[:2] == [f"{TEXT} 0", "Cold soup."]
    assert len(shared) < 200


def test_long_texts_do_not_block_short_ones(start_server, models, blocking_model, pool):
    client, text = start_server(models), "BLOCK" + " " * batching.LONG_ROW_CHARACTERS
    long = [
        blocking_model.submit_blocked(client, text, TEXT),
        *(pool.submit(client.analyze, text) for _ in range(3)),
    ]
    wait_for_queue(client, 4)
    assert client.analyze(TEXT)["results"][0]["status"] == "ok"
    assert not any(future.done() for future in long)
    blocking_model.release.set()
    assert [result["text"] for result in long[0].result()["results"]] == [text, TEXT]


def test_full_queue_rejects_requests_and_recovers(busy_client, blocking_model, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUED_REQUESTS", 2)
    response = busy_client.post(json={"texts": [TEXT]})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
    assert busy_client.get("/health").status_code == 200
    blocking_model.release.set()
    wait_for_queue(busy_client, 0)
    assert busy_client.post(json={"texts": [TEXT]}).status_code == 200


def test_small_requests_are_admitted_when_byte_limit_is_reached(client, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUED_BYTES", 100_000)
    large = json.dumps({"texts": [TEXT]}).ljust(100_000).encode()
    with client.start_upload(len(large), large[:-1]):
        wait_until(lambda: client.get_metric("plaudit_queue_bytes") == 99_999)
        assert [client.post(data=body).status_code for body in (large, iter([large]))] == [503, 503]
        assert client.post(json={"texts": [TEXT]}).status_code == 200
    wait_for_queue(client, 0)
    assert client.post(data=large).status_code == 200


def test_rows_of_disconnected_client_are_dropped(busy_client, blocking_model):
    body = json.dumps({"texts": ["Never read."]}).encode()
    with busy_client.start_upload(len(body), body):
        wait_for_queue(busy_client, 3)
    wait_for_queue(busy_client, 2)
    blocking_model.release.set()
    busy_client.analyze(TEXT)
    assert blocking_model.batches == [[TEXT]]
    assert busy_client.get_metric('plaudit_requests_total{code="499"}') == 1
