"""The HTTP routes."""

import asyncio
import logging
import time
from pathlib import Path

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import ClientDisconnect

from plaudit import __version__
from plaudit.data.results import Result
from plaudit.data.writers import serialize_json
from plaudit.errors import PlauditError
from plaudit.server import schema
from plaudit.server.access import LocalOnlyMiddleware, has_token, require_token
from plaudit.server.admission import AdmissionController
from plaudit.server.batching import Batcher
from plaudit.server.metrics import Metrics
from plaudit.server.models import ModelManager

log = logging.getLogger(__name__)

_PAGE_DIRECTORY = Path(__file__).with_name("page")
_DISCONNECT_POLL_SECONDS = 0.5
_CLIENT_CLOSED_REQUEST = 499  # nginx's status code, which only the metrics receive


def create_app(models: ModelManager, token: str | None = None) -> FastAPI:
    """Build the application. Without a `token`, it accepts only requests to localhost."""
    app = FastAPIOffline(
        title="Plaudit",
        summary="Find what reviews praise and what they complain about.",
        version=__version__,
        redoc_url=None,  # ReDoc fetches a logo from the internet
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        generate_unique_id_function=lambda route: route.name,
    )
    if token is None:
        app.add_middleware(LocalOnlyMiddleware)
    # This only declares the security scheme in OpenAPI. Each route checks the token itself.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    admission = AdmissionController()
    metrics = Metrics(models, admission)
    batcher = Batcher(metrics.batch_sizes.observe)

    @app.post(
        "/analyze",
        dependencies=security,
        response_model=schema.AnalyzeResponse,
        responses=schema.ERROR_RESPONSES,
        openapi_extra=schema.ANALYZE_REQUEST,
    )
    async def analyze(request: Request) -> Response:
        """Find the aspects in reviews, and the polarity of each. An invalid row fails alone."""
        start_time = time.perf_counter()
        try:
            require_token(request.headers, token)
            async with admission.admit_request(request) as body:
                model = models.current
                results = await _await_results(request, batcher.submit(model.analyzer, body))
        except (Exception, asyncio.CancelledError) as error:
            http_error = _convert_error(error)
            metrics.record_request(http_error.status_code)
            raise http_error from None
        metrics.record_success(results, time.perf_counter() - start_time)
        return _create_json_response({"model": model.describe(results), "results": results})

    @app.get("/health", name="health", dependencies=security, response_model=schema.HealthResponse)
    async def get_health(request: Request) -> Response:
        """Return 200 whenever a model is ready. Without the token, return only `status`."""
        error = models.error
        status = {"status": "stale" if error else "ok"}
        details = {"model": models.current.describe()} | ({"fault": error} if error else {})
        is_authorized = has_token(request.headers, token)
        return _create_json_response(status | details if is_authorized else status)

    @app.get("/metrics", name="metrics", dependencies=security, response_class=Response)
    async def get_metrics(request: Request) -> Response:
        """Return counts and timings in Prometheus's text format."""
        require_token(request.headers, token)
        return Response(metrics.render(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def get_page() -> Response:
        return FileResponse(_PAGE_DIRECTORY / "index.html")

    app.mount("/page", StaticFiles(directory=_PAGE_DIRECTORY))
    return app


async def _await_results(request: Request, future: asyncio.Future[list[Result]]) -> list[Result]:
    """Await `future`, and cancel it if the client disconnects, so retries cannot fill the queue."""
    try:
        while not (await asyncio.wait([future], timeout=_DISCONNECT_POLL_SECONDS))[0]:
            if await request.is_disconnected():
                raise ClientDisconnect
        return future.result()
    finally:
        future.cancel()


def _convert_error(error: BaseException) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case PlauditError():
            return HTTPException(422, str(error))
        case ClientDisconnect():
            return HTTPException(_CLIENT_CLOSED_REQUEST, "The client disconnected.")
        case asyncio.CancelledError():  # by a second Ctrl+C
            return HTTPException(503, "The server was stopped. Send the request again.")
    log.error("A request failed.", exc_info=error)
    return HTTPException(500, "The model failed on this request. The server's log has the cause.")


def _create_json_response(content: object) -> Response:
    # FastAPI's encoder fails on a lone surrogate.
    return Response(serialize_json(content), media_type="application/json")
