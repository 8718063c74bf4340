"""Loopback stand-ins for Google Cloud Translation v2 and a CoreNLP server, written from their documentation."""

import html
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "AIza-invented-key"
ENGLISH = {"siaubinga": "awful", "blogai": "bad", "gerai": "good", "puiku": "great", "painu": "tangled"}
CLASSES = {"awful": 0, "bad": 1, "good": 3, "great": 4}


def google_error(code, message, reason):
    return code, {"error": {"code": code, "message": message, "errors": [{"message": message, "reason": reason}]}}


@dataclass
class Google:
    billed: list = field(default_factory=list)
    answer: tuple | None = None

    def respond(self, url, headers, body):
        asked = json.loads(body)
        if url.path != "/language/translate/v2":
            return 404, "Not Found"
        if KEY not in (headers["X-Goog-Api-Key"], *parse_qs(url.query).get("key", ())):
            return google_error(400, "API key not valid. Please pass a valid API key.", "badRequest")
        if len(asked["q"]) > 128 or len(body) > 100_000:
            return google_error(400, "Too many text segments", "invalid")
        if self.answer:
            return self.answer
        self.billed += asked["q"]
        texts = [re.sub(r"\w+", lambda word: ENGLISH.get(word[0].lower(), word[0]), text) for text in asked["q"]]
        texts = texts if asked.get("format") == "text" else map(html.escape, texts)
        return 200, {"data": {"translations": [{"translatedText": text} for text in texts]}}


@dataclass
class CoreNlp:
    read: list = field(default_factory=list)
    answer: tuple | None = None

    def respond(self, url, headers, body):
        properties = json.loads(parse_qs(url.query)["properties"][0])
        text = body.decode("utf-8" if "utf-8" in headers.get("Content-Type", "") else "latin-1")
        self.read.append(text)
        if self.answer:
            return self.answer
        if "tangled" in text:
            return 500, "CoreNLP request timed out. Your document may be too long."
        assert properties["outputFormat"] == "json"
        assert {"parse", "sentiment"} <= set(properties["annotators"].split(","))
        parts = [text] if properties.get("ssplit.isOneSentence") == "true" else re.split(r"(?<=\.) ", text)
        return 200, {"sentences": [self.sentence(part) for part in parts if part.strip()]}

    def sentence(self, text):
        value = next((value for word, value in CLASSES.items() if word in text), 2)
        return {"sentimentValue": str(value), "sentimentDistribution": [0.6 if n == value else 0.1 for n in range(5)]}


@contextmanager
def serving(service):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, answer = service.respond(urlsplit(self.path), self.headers, body)
            if status:
                content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        service.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield service
        finally:
            server.shutdown()
