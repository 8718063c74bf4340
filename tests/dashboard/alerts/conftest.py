"""A real mail server and a real web server, on loopback."""

import json
import socket
import ssl
import subprocess
import threading
from contextlib import ExitStack
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Postbox:
    def __init__(self):
        self.messages, self.sign_ins, self.refused = [], [], set()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refused:
            return "450 Try later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, given):
        self.sign_ins.append(password := given.password.decode())
        return AuthResult(success=password.startswith("geras"), handled=False, message=None)

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"]
    subprocess.run(["openssl", "req", "-x509", *subject, *key, "-out", "ca.pem"], cwd=folder, check=True)
    return folder / "ca.pem"


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))
    return context


@pytest.fixture
def mail_server(tls):
    """Starts one with the security given, and gives its postbox with the settings that reach it."""
    with ExitStack() as running:

        def start(security="none"):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            postbox = Postbox()
            secured = {"starttls": {"tls_context": tls}, "tls": {"ssl_context": tls}, "none": {}}[security]
            options = {"authenticator": postbox.authenticate, "auth_require_tls": False, "ready_timeout": 30}
            controller = Controller(postbox, "127.0.0.1", port, **options, **secured)
            controller.start()
            running.callback(controller.stop)
            postbox.settings = {"smtp_host": "127.0.0.1", "smtp_port": port, "smtp_security": security}
            postbox.settings |= {"mail_to": "ona@agentura.example", "mail_from": "atgarsis@agentura.example"}
            return postbox

        yield start


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        if not (body := self.rfile.read(int(self.headers["Content-Length"]))):
            return
        self.server.posts.append(json.loads(body))
        self.server.keys.append(self.headers["Idempotency-Key"])
        self.server.received.set()
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.send_header("Location", self.path)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.posts, server.keys, server.status = [], [], 200
        server.received, server.answering = threading.Event(), threading.Event()
        server.answering.set()
        server.url = f"http://127.0.0.1:{server.server_port}/hooks/SLAPTAS"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.answering.set()
        server.shutdown()
