import os
import subprocess
from contextlib import ExitStack, suppress

import pytest

from tests.faults.installation import Installation
from tests.faults.news import ARTICLES


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", disk]
    if os.geteuid() != 0 or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("mounting a small disk is not allowed here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(file):
    with file.open("ab", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(2**20))


def test_work_goes_on_when_there_is_room_again(small_disk, tmp_path, items, undisturbed):
    """Even though the database also dies meanwhile, with the disk still full."""
    with ExitStack() as stack:
        site = Installation(small_disk / "home", tmp_path, stack)
        site.make_database()
        site.publish(items)
        stack.enter_context(site.server.running())
        with site.caught_writing("articles") as held:
            worker = site.start("worker")
            held()
            fill(small_disk / "filler")
        site.wait_until(lambda: "No space left on device" in site.output)
        status = site.ask("status")
        assert status.exit_code == 1
        assert "failing  disk      0.0 GB free" in status.stdout
        assert site.start("backup", small_disk / "atsarga").wait() == 1
        assert sorted(file.name for file in small_disk.iterdir()) == ["filler", "home"]

        fill(small_disk / "filler")
        (server := site.server.process()).kill()
        site.wait_until(lambda: site.server.process() != server and "Its disk is full" in site.output)
        (small_disk / "filler").unlink()

        site.settle(ARTICLES)
        assert site.exports() == undisturbed(items)
        site.stop(worker)
