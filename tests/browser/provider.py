"""An OpenID provider on loopback, whose sign-in page is a link for each invented account."""

import json
import secrets
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey


@contextmanager
def openid_provider(client_id, client_secret, accounts):
    """Gives the issuer's address. `accounts` holds each one's claims."""
    key, granted = RSAKey.generate_key(2048, auto_kid=True), {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            if address.path == "/authorize":
                asked = dict(parse_qsl(address.query))
                self.answer("".join(link(name, asked) for name in accounts), "text/html")
            elif address.path == "/keys":
                self.answer(json.dumps(KeySet([key]).as_dict(private=False)))
            else:
                endpoints = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
                self.answer(json.dumps({"issuer": issuer} | {name: issuer + at for name, at in endpoints.items()}))

        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            if self.headers["Authorization"] != "Basic " + b64encode(f"{client_id}:{client_secret}".encode()).decode():
                self.send_error(401)
                return
            issued = {"iss": issuer, "aud": client_id, "iat": int(time.time()), "exp": int(time.time()) + 600}
            token = jwt.encode({"alg": "RS256", "kid": key.kid}, granted.pop(form["code"]) | issued, key)
            self.answer(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))

        def answer(self, body, media_type="application/json"):
            self.send_response(200)
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    def link(name, asked):
        granted[code := secrets.token_hex(8)] = accounts[name] | {"sub": name, "nonce": asked["nonce"]}
        return f'<p><a href="{asked["redirect_uri"]}?{urlencode({"code": code, "state": asked["state"]})}">{name}</a>'

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield issuer
        server.shutdown()
