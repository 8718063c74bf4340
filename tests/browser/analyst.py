"""A real dashboard process, and the few moves that every browser test makes on it."""

import csv
import io
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(log, port, **settings):
    """`atgarsis dashboard`, with settings in capitals. It must stop cleanly and never print a traceback."""
    environment = os.environ | {f"ATGARSIS_{name}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "atgarsis", "dashboard", "--port", str(port)]
    with log.open("w") as written, subprocess.Popen(command, env=environment, stdout=written, stderr=written) as server:
        try:
            while not _answers(f"http://127.0.0.1:{port}/_stcore/health"):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield server
        finally:
            server.terminate()
    assert server.returncode == 0, log.read_text()
    assert "Traceback" not in log.read_text(), log.read_text()


def _answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


class Analyst:
    """Reads the dashboard in English, and notes everything that the browser tries to fetch from elsewhere."""

    def __init__(self, page, url):
        self.page, self.url, self.fetched = page, url, []
        page.on("request", lambda request: self.fetched.append(request.url))
        page.on("console", lambda message: "Content Security" in message.text and self.fetched.append(message.text))

    @property
    def fetched_elsewhere(self):
        return [url for url in self.fetched if not url.startswith((self.url, "data:", "blob:"))]

    def open(self, path):
        self.page.goto(f"{self.url}{path}{'&' if '?' in path else '?'}lang=en")
        self.settle()

    def settle(self):
        self.page.wait_for_selector('[data-test-script-state="notRunning"] .top')

    def go(self, name):
        self.page.locator(".top").get_by_role("link", name=name, exact=True).click()
        expect(self.page.locator(".top [aria-current=page]")).to_have_text(name)
        self.settle()

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def press(self, name):
        self.settle()
        self.page.get_by_role("button", name=name).first.click()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.blur()

    def choose(self, label, option):
        self.settle()
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def download(self, link):
        with self.page.expect_download() as started:
            link.click()
        return started.value.path().read_bytes()

    def table(self, name):
        """The rows of its plain CSV."""
        self.settle()
        menu = self.page.locator(f"details[data-table={name}]")
        menu.locator("summary").click()
        return list(csv.DictReader(io.StringIO(self.download(menu.get_by_text("Plain CSV")).decode())))
