"""The command that serves a model over HTTP."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from plaudit.cli.options import Model
from plaudit.config.extras import require_extra

app = typer.Typer()


@app.command()
def serve(
    model: Model = None,
    port: Annotated[int, Option(min=0, max=65_535, help="0 selects a free port.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback requires a token.")
    ] = "127.0.0.1",
    token_file: Annotated[
        Path | None,
        Option(help="A file with the token that clients must send. Default: $PLAUDIT_TOKEN."),
    ] = None,
    poll: Annotated[
        float, Option(min=0.1, max=86_400, help="Seconds between lookups of a registry alias.")
    ] = 2,
) -> None:
    """Serve a model over HTTP, and follow its registry alias."""
    require_extra("server")
    from plaudit.server.running import serve_model

    serve_model(model, host, port, token_file, poll)
