"""`plaudit serve` and `mlflow models serve`, as separate processes."""

import json
import os
import re
import subprocess
import sys

import requests
from rest import BEARER, TOKEN, Client, wait_until
from servers.programs import find_free_port, is_responding, run_program

TEXTS = [
    "The service was slow, but the food was great. We left early!",
    "",
    "  \n",
    "NA",
    "007",
    "👍👨‍👩‍👧 Cafe\u0301 &amp; bar:<br />the <b>staff</b> was nice.\r\nThe food\u2028was not.",
    "Half an emoji \ud83d and a NUL \0, but good food.",
    "とても良いです",
    '=1+1, "the food" was great',
    "The food was great and " * 60,
    None,
]
ROWS = [
    {"id": "007", "text": TEXTS[0], "aspects": ["FOOD", "wine"]},
    {"id": "b", "text": TEXTS[5], "aspects": None},
    {"id": "c", "text": 5, "aspects": None},
]


def test_cli_python_rest_and_mlflow_return_equal_results(
    cli, client, local_analyzer, onepass, store, write_rows, starter_rows, tmp_path
):
    texts = TEXTS + [row["text"] for row in starter_rows[:30]]
    port = find_free_port()
    url = f"http://127.0.0.1:{port}"
    command = ["mlflow", "models", "serve", "--model-uri=models:/shop@champion"]
    environment = os.environ | {"MLFLOW_TRACKING_URI": f"sqlite:///{store / 'mlflow.db'}"}
    with run_program(
        [*command, "--env-manager=local", "--host=127.0.0.1", f"--port={port}"],
        tmp_path,
        lambda: is_responding(f"{url}/ping"),
        env=environment,
    ):

        def invoke(**body):
            response = requests.post(f"{url}/invocations", json=body, timeout=60).json()
            return response.get("predictions", response)

        for rows in [{"text": text} for text in texts], ROWS, [{"text": TEXTS[0]}]:
            expected = local_analyzer.analyze(rows)
            printed = cli("analyze", write_rows(rows), "--model", onepass).out
            assert list(map(json.loads, printed.split("\n")[:-1])) == expected
            assert client.analyze(*rows)["results"] == expected
            assert invoke(dataframe_records=rows) == expected

        expected = local_analyzer.analyze(texts)
        assert {result["status"] for result in expected} == {"ok", "empty", "unsupported_language"}
        assert any(result["aspects"] for result in expected)
        assert len(expected[0]["sentences"]) == 2
        assert client.analyze(*texts)["results"] == expected
        assert invoke(inputs={"text": texts}) == expected
        table = {"columns": ["text"], "data": [[text] for text in texts]}
        assert invoke(dataframe_split=table) == expected

        def invoke_with_ids(*ids):
            return invoke(dataframe_records=[{"id": row_id, "text": "Fine."} for row_id in ids])

        assert [repr(result["id"]) for result in invoke_with_ids(7, None)] == ["7", "2"]
        assert "rounded a long `id`" in invoke_with_ids(2**53 + 1, None)["message"]

        def post_csv(table):
            headers = {"Content-Type": "text/csv"}
            return requests.post(f"{url}/invocations", table, headers=headers, timeout=60).json()

        for table in (
            "id,text\n007,NA\n,1.50\n8,Good food\n",
            "text\nHot, bad\n\n1\n",
        ):
            (path := tmp_path / "in.csv").write_text(table)
            printed = cli("analyze", path, "--model", onepass).out
            assert post_csv(table) == {"predictions": list(map(json.loads, printed.splitlines()))}
        assert "line 2 is not a row" in post_csv("id,text\n1,Hot, bad\n")["message"]


def test_sigterm_completes_accepted_requests(onepass, local_analyzer):
    command = [sys.executable, "-m", "plaudit", "serve", f"--model={onepass}", "--port=0"]
    body = json.dumps({"texts": TEXTS}).encode()
    with subprocess.Popen(
        command, env=os.environ | {"PLAUDIT_TOKEN": TOKEN}, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            client = Client(
                int(re.search(r"127\.0\.0\.1:(\d+)", log := server.stderr.readline())[1])
            )

            def upload():
                yield body[:10]
                wait_until(lambda: "queue_bytes 10" in client.get("/metrics", headers=BEARER).text)
                server.terminate()
                wait_until(lambda: not is_responding(f"{client.url}/health"))
                yield body[10:]

            response = client.post(data=upload(), headers=BEARER).json()
            assert response["results"] == local_analyzer.analyze(TEXTS)
            assert server.wait(60) == 0
            assert (TOKEN in log, server.stderr.read()) == (False, "")
        finally:
            server.kill()
