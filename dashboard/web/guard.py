"""What every request must pass before Streamlit or a download sees it."""

from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.request import Site
from dashboard.streamlit_adapter.server import DATA_PATHS, UPLOAD_PATH, user_claims

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
FOR_READERS = ("/download", "/report", *DATA_PATHS)
FOR_EDITORS = (UPLOAD_PATH,)
HEADERS = {
    # Whatever an article's text might smuggle into a page, the browser fetches nothing from elsewhere.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._host = urlsplit(site.url).netloc

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        answer = self._app if refusal is None else refusal if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if _without_port(host) not in (*LOOPBACK, _without_port(self._host)):
            return PlainTextResponse("This is not the dashboard's address.", 400)
        # Streamlit would trust any port of this machine, and ask an outside service about any other origin.
        if request.headers.get("origin", self._site.url) not in (self._site.url, f"http://{host}"):
            return PlainTextResponse("Other sites may not use the dashboard.", 403)
        # Asking for a report stores it, so another site's link or image must not be able to ask.
        if path == "/report" and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return PlainTextResponse("Open the report from the dashboard.", 403)
        if self._site.sign_in is None:
            return None
        if path.startswith(FOR_READERS + FOR_EDITORS):
            person = request.scope["user"] = self._site.sign_in.admit(user_claims(request.cookies))
            if person is None or (path.startswith(FOR_EDITORS) and not person.can_edit):
                return PlainTextResponse("Sign in to the dashboard with an account that may do this.", 403)
        elif path == "/" and host != self._host:
            # A sign-in begun under another of the machine's names could not be finished.
            return RedirectResponse(self._site.url)
        return None


def _without_port(host: str) -> str:
    name, colon, port = host.rpartition(":")
    return name if colon and port.isdecimal() else host
