"""The demo as a newcomer runs it: from an installed wheel, through the real crawler and model, to a CSV."""

import csv
import io
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect

from atgarsis.demo import demo_companies
from store.postgres.connection import connect, scalar
from store.postgres.server import PrivateServer
from tests.browser.analyst import Analyst, free_port

FINISHED = """SELECT EXISTS (SELECT FROM runs WHERE job = 'nightly' AND finished_at IS NOT NULL)
                 AND NOT EXISTS (SELECT FROM tasks)"""


def test_the_demo_from_start_to_csv(window, cli, home, tmp_path):
    installed, port = tmp_path / "installed", free_port()
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", installed, Path(__file__).parents[2]]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    own = {"ATGARSIS_HOME": str(home), "ATGARSIS_DATABASE_URL": "postgresql:///never-opened?host=/nowhere"}
    with subprocess.Popen(
        [sys.executable, installed / "bin" / "atgarsis", "up", "--demo", "--port", str(port)],
        env=os.environ | own | {"PYTHONPATH": str(installed)},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as up:
        try:
            folder = Path(re.search(r"data folder is (.+)\.", up.stderr.readline())[1])
            address = re.search(r"http\S+", up.stdout.readline())[0]
            analyst = Analyst(window.new_page(), address.rstrip("/"))
            analyst.open("/")
            analyst.sees("invented")
            expect(analyst.page.locator(".notice.busy")).to_be_visible()
            with connect(PrivateServer(folder).url) as conn:
                deadline = time.monotonic() + 900
                while not scalar(conn, FINISHED):
                    assert time.monotonic() < deadline, "The demo never finished filling in."
                    time.sleep(1)
            # A page that was slow to draw waits long before it draws itself again.
            expect(analyst.page.locator(".notice.busy")).to_be_hidden(timeout=180_000)
            rows = analyst.table("companies")
            shown = analyst.page.locator("table.figures tbody").first.inner_text()
            exported = cli("export", "companies", HOME=folder).stdout
            analyst.go("Today")
            analyst.sees("Vaidlaukio pienas")
            processes = psutil.Process(up.pid).children(recursive=True)
        finally:
            up.send_signal(signal.SIGINT)
            log = up.stderr.read()
    assert (up.returncode, "Traceback" in log) == (0, False), log
    assert not psutil.wait_procs(processes, timeout=10)[1]
    assert (folder.exists(), list(home.iterdir()), analyst.fetched_elsewhere) == (False, [], [])

    assert rows == list(csv.DictReader(io.StringIO(exported)))
    ari = {row["company"]: float(row["ari"]) for row in rows}
    assert ari.keys() == {company.name for company in demo_companies()}
    change = {row["company"]: float(row["change_30d"]) for row in rows}
    assert (max(ari, key=ari.get), min(change, key=change.get)) == ("Skersvėjis", "Vaidlaukio pienas")
    numbers = [float(number) for number in re.findall(r"\d+\.\d", shown)]
    assert all(min(abs(figure - number) for number in numbers) <= 0.056 for figure in ari.values())
