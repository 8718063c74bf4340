"""The private PostgreSQL server in the data folder: started by the first process to need it, stopped by the last."""

import fcntl
import hashlib
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping

from store.errors import UserError
from store.postgres.binaries import programs

ROLE = "atgarsis"
# In the C locale, lower('Š') is 'Š'.
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
START_SECONDS = 600
"""Recovery after a crash replays up to `max_wal_size` of changes first."""
LEAST_ROOM = 32 * 2**20
"""Two files of the write-ahead log."""
NO_ROOM = "Its disk is full. Free some space, deleting nothing inside the database's folder."
OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    # A file for each day of the week, each overwritten a week later.
    "logging_collector": "on",
    "log_filename": "%a.log",
    "log_truncate_on_rotation": "on",
}


class PrivateServer:
    def __init__(self, home: Path) -> None:
        self.folder = home / "database"
        self._data = self.folder / "data"
        self._account = _server_account()
        # Not in the data folder, whose path may be past a socket's 107 bytes or closed to the server's account.
        digest = hashlib.sha256(os.fsencode(self.folder.resolve())).hexdigest()[:16]
        self._sockets = Path(f"/tmp/atgarsis-{os.geteuid()}-{digest}")
        self.url = make_conninfo(host=str(self._sockets), port=OPTIONS["port"], user=ROLE, dbname="postgres")

    @contextmanager
    def running(self) -> Iterator[str]:
        """Keeps the server up for the block, and gives its address."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / "users.lock").open("a") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.start()
                yield self.url
            finally:
                with self._start_lock(), suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self._stop()

    def start(self) -> None:
        """Returns once the server answers, having made or started it if need be."""
        with self._start_lock():
            if not self._data.exists():
                # One may still be running on a folder that was moved or deleted, and would answer in its place.
                self._stop()
                self._create()
            if PGconn.ping(self.url.encode()) != Ping.OK:
                self._launch_until_ready()

    def _launch_until_ready(self) -> None:
        if not self._sockets.exists():
            # Something has emptied /tmp: a server that is still running can no longer be reached.
            self._stop()
        deadline = time.monotonic() + START_SECONDS
        failures = 0
        launched: subprocess.Popen[bytes] | None = None
        try:
            while PGconn.ping(self.url.encode()) != Ping.OK:
                if (launched is None or launched.poll() is not None) and self.process() is None:
                    # After kill -9, a start fails until the old server's children have noticed and left.
                    failures += launched is not None
                    time.sleep(0.5 * failures)
                    launched = self._launch()
                if failures > 5 or time.monotonic() > deadline:
                    raise UserError(
                        "The database in {folder} did not start. {reason}",
                        folder=self.folder,
                        reason=self._failure_reason(),
                    )
                time.sleep(0.02)
        except BaseException:
            # It may not have written its pid file yet, and nobody else would find it.
            if launched:
                launched.send_signal(signal.SIGINT)
                launched.wait()
            raise

    def process(self) -> psutil.Process | None:
        """The server's main process. Its pid files outlive a crash, and the number may since have been reused."""
        for file in (self._data / "postmaster.pid", self._sockets / f".s.PGSQL.{OPTIONS['port']}.lock"):
            with suppress(OSError, ValueError, psutil.Error):
                process = psutil.Process(int(file.read_text().partition("\n")[0]))
                if f"unix_socket_directories={self._sockets}" in process.cmdline():
                    return process
        return None

    def has_no_room(self) -> bool:
        return shutil.disk_usage(self.folder).free < LEAST_ROOM

    @contextmanager
    def _start_lock(self) -> Iterator[None]:
        with (self.folder / "start.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _create(self) -> None:
        # Made aside, so that a kill halfway leaves no folder that looks like a database.
        for abandoned in self.folder.glob("new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = self.folder / f"new-{os.getpid()}"
        self._make_private(draft)
        arguments = [f"--username={ROLE}", "--encoding=UTF8", f"--locale={LOCALE}", "--auth=reject"]
        initdb = self._spawn(programs() / "initdb", draft, arguments)
        try:
            if initdb.wait():
                raise UserError(
                    "The database in {folder} could not be created. {reason}",
                    folder=self.folder,
                    reason=self._failure_reason(),
                )
        finally:
            initdb.terminate()
            initdb.wait()
        draft.rename(self._data)

    def _launch(self) -> subprocess.Popen[bytes]:
        self._make_private(self._sockets)
        for stale in (self._data / "postmaster.pid", *self._sockets.iterdir()):
            stale.unlink(missing_ok=True)
        # Only this account gets in: not even the one that the server runs under.
        (self._data / "pg_hba.conf").write_text("local all all peer map=owner\n")
        (self._data / "pg_ident.conf").write_text(f'owner "{pwd.getpwuid(os.geteuid()).pw_name}" {ROLE}\n')
        options = OPTIONS | {"unix_socket_directories": str(self._sockets)}
        arguments = [part for name, value in options.items() for part in ("-c", f"{name}={value}")]
        return self._spawn(programs(int((self._data / "PG_VERSION").read_text())) / "postgres", self._data, arguments)

    def _spawn(self, program: Path, data: Path, arguments: list[str]) -> subprocess.Popen[bytes]:
        # The account that root lends the server may have no way into the folders above. An open folder needs none.
        lent = self._account.pw_uid != os.geteuid()
        opened = os.open(data, os.O_RDONLY)
        try:
            with (self.folder / "start.log").open("w") as log:
                return subprocess.Popen(
                    [program, "-D", f"/proc/self/fd/{opened}" if lent else data, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath},
                    pass_fds=[opened],
                    start_new_session=True,
                    user=self._account.pw_uid if lent else None,
                    group=self._account.pw_gid if lent else None,
                    extra_groups=[] if lent else None,
                )
        finally:
            os.close(opened)

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (os.geteuid(), self._account.pw_uid):
            raise UserError(
                "The database needs the folder {folder}, which belongs to someone else. Have it removed.", folder=folder
            )
        folder.chmod(0o700)
        os.chown(folder, self._account.pw_uid, -1)

    def _stop(self) -> None:
        if process := self.process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGINT)
                while process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)
        with suppress(OSError):
            self._sockets.rmdir()

    def _failure_reason(self) -> str:
        # A full disk has no room for the log line that would say so.
        if self.has_no_room():
            return NO_ROOM
        newest = max([self.folder / "start.log", *self._data.glob("log/*.log")], key=lambda log: log.stat().st_mtime)
        return " ".join(newest.read_text(errors="replace").splitlines()[-4:])


def _server_account() -> pwd.struct_passwd:
    if os.geteuid() != 0:
        return pwd.getpwuid(os.geteuid())
    # PostgreSQL refuses to run as root. Its packages make an account for it, and every system has `nobody`.
    with suppress(KeyError):
        return pwd.getpwnam("postgres")
    return pwd.getpwnam("nobody")
