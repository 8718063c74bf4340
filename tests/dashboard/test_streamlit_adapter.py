"""What the adapter assumes of Streamlit's server, and that nothing else assumes anything."""

import json
import re
from pathlib import Path

import pytest
import streamlit as st
from streamlit.web.server.starlette.starlette_app_utils import create_signed_value
from streamlit.web.server.starlette.starlette_websocket import get_cookie_secret

import dashboard
from dashboard.streamlit_adapter.server import OPTIONS, USER_COOKIE_NAME, streamlit_app, user_claims
from dashboard.web.application import THEME

SUBMODULE = r"^ *(?:from|import) streamlit\b(?! as st$)|\bst\._"
INTERNALS = re.compile(rf"{SUBMODULE}|_stcore|data-test|data-stale|\.st[A-Z]|PopStateEvent", re.MULTILINE)


def test_only_the_adapter_names_streamlits_modules_and_internals():
    files = (file for file in Path(dashboard.__file__).parent.rglob("*") if file.parent.name != "streamlit_adapter")
    sources = [file for file in files if file.suffix in (".py", ".html", ".css", ".js")]
    assert len(sources) > 100
    assert {file: found for file in sources if (found := INTERNALS.findall(file.read_text("utf-8")))} == {}


def test_streamlit_knows_and_takes_every_option():
    streamlit_app(lambda: None, THEME)
    wanted = OPTIONS | THEME | {"server.trustedUserHeaders": {}}
    assert {name: st.get_option(name) for name in wanted} == wanted


@pytest.mark.parametrize("is_ours", [True, False])
def test_the_user_cookie_is_believed_only_with_streamlits_signature(is_ours):
    claims = {"is_logged_in": True, "email": "ona@agentura.example"}
    signed = create_signed_value(get_cookie_secret() if is_ours else "another", USER_COOKIE_NAME, json.dumps(claims))
    assert user_claims({USER_COOKIE_NAME: signed.decode()}) == (claims if is_ours else {})
    assert user_claims({}) == {}
