"""The routes, and the checks that keep other web pages from using them."""

from collections.abc import Callable
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from keyaudit.findings import KeyauditError
from keyaudit.learn.course import find_topic
from keyaudit.learn.web.pages import asset, handout, page, styles
from keyaudit.learn.web.tools import MAX_TYPED, SLIDERS, TOOLS
from keyaudit.render.html import render_blocks

HOSTS = ("127.0.0.1", "localhost")
MAX_BODY = 4 * 1024  # MAX_TYPED characters of four bytes, each byte escaped as three.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app() -> Starlette:
    download = {"Content-Disposition": 'attachment; filename="keyaudit-handout.html"'}
    return Starlette(
        routes=[
            _get("/", lambda: HTMLResponse(page("index"))),
            _get("/meter", lambda: _tool_page("meter", "Live meter")),
            _get("/curve", lambda: _tool_page("curve", "Guessing curve")),
            _get("/lessons/{name}", _lesson_page),
            _get("/handout", lambda: HTMLResponse(handout(), headers=download)),
            _get("/learn.css", lambda: Response(styles(), media_type="text/css")),
            _get("/learn.js", lambda: Response(asset("learn.js"), media_type="text/javascript")),
            Route("/tools/{name}", _run_tool, methods=["POST"]),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=HOSTS, www_redirect=False),
            Middleware(_same_origin_only),
        ],
    )


def _same_origin_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        own = f"http://{headers['host']}"
        allowed = headers.get("origin", own) == own
        respond = app if allowed else PlainTextResponse("Only this server's pages may ask.", 403)
        await respond(scope, receive, send_with_headers)

    return guarded


def _get(path: str, respond: Callable[..., Response]) -> Route:
    return Route(path, lambda request: respond(**request.path_params))


def _tool_page(tool: str, title: str) -> Response:
    return HTMLResponse(page("tool", tool=tool, title=title, sliders=SLIDERS, longest=MAX_TYPED))


def _lesson_page(name: str) -> Response:
    try:
        topic = find_topic(name)
    except KeyauditError:
        return HTMLResponse(page("index", unknown=True), 404)
    lesson = topic.lesson()
    return HTMLResponse(
        page("lesson", topic=topic, lesson=lesson, sliders=SLIDERS, longest=MAX_TYPED)
    )


async def _run_tool(request: Request) -> Response:
    """What is typed comes in the body, so that no address or history holds it."""
    tool = TOOLS.get(request.path_params["name"])
    if tool is None:
        raise HTTPException(404)
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise HTTPException(413, "That is too long.", {"Connection": "close"})
    try:
        form = dict(parse_qsl(body.decode(), errors="strict"))
        return HTMLResponse(render_blocks(tool(form)))
    except UnicodeDecodeError:
        raise HTTPException(400, "The request is not UTF-8.") from None
    except KeyauditError as error:
        raise HTTPException(400, str(error)) from None
