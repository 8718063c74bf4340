"""Streamlit as an ASGI application inside our own server."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.web.bootstrap import load_config_options
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

DATA_PATHS = ("/media", "/_stcore/metrics")
UPLOAD_PATH = "/_stcore/upload_file"
"""Streamlit serves these paths to anyone, signed in or not."""
OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.allowedOrigins": [],
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "global.disableWidgetStateDuplicationWarning": True,
    "logger.enableRich": False,
    "logger.level": "warning",
    "runner.postScriptGC": False,
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 20,
    "server.trustedUserHeaders": "{}",
}


def streamlit_app(script: Callable[[], None], theme: Mapping[str, object], **arguments: Any) -> st.App:
    """`arguments` are those of `st.App`."""
    app = st.App(script, **arguments)
    # The public way to give options, `App.run`, starts a server of its own.
    load_config_options({**OPTIONS, **theme})
    return app


def user_claims(cookies: dict[str, str]) -> dict[str, object]:
    """What `st.user` would hold. Streamlit offers that to pages only, so its cookie is read as its socket reads it."""
    signed = _get_signed_cookie_with_chunks(cookies, USER_COOKIE_NAME)
    return dict(json.loads(signed)) if signed else {}
