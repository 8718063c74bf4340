import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from store.errors import UserError
from store.postgres.binaries import programs
from store.postgres.connection import Database, connect, scalar
from store.postgres.server import PrivateServer

USE = """
import sys, pathlib
from store.postgres.connection import connect
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
with PrivateServer(pathlib.Path(sys.argv[1])).running() as url, connect(url) as conn:
    migrate(conn)
    conn.execute("INSERT INTO runs (job, started_at) VALUES ('test', now())")
"""
# The account may have no way into this Python's folder, so everything is loaded first.
AS_ANOTHER = """
import os, sys, pathlib
from store.postgres.connection import connect
from store.postgres.server import PrivateServer
sys.prefix = "/"
os.setuid(int(sys.argv[2]))
with PrivateServer(pathlib.Path(sys.argv[1])).running() as url, connect(url) as conn:
    conn.execute("CREATE TABLE mine ()")
"""
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs a second account")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its folder is closed to others, too long for a socket, and made by four processes at once."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    home = closed / ("Ąžuolų gatvė, 'žiema' " * 6)
    users = [subprocess.Popen([sys.executable, "-c", USE, home]) for _ in range(4)]
    assert [user.wait() for user in users] == [0] * 4
    assert closed.stat().st_mode & 0o777 == 0o700
    return PrivateServer(home)


def test_commands_that_start_at_once_share_one_server_and_the_last_stops_it(server):
    assert server.process() is None
    with server.running() as url:
        with server.running(), connect(url) as conn:
            assert scalar(conn, "SELECT count(*) FROM runs") == 4
            assert scalar(conn, "SELECT lower('Š')") == "š"
        assert server.process() is not None
    assert server.process() is None


def test_data_and_pool_survive_kill_9(server):
    with server.running() as url, Database(url) as database:
        with database.connection() as conn:
            conn.execute("CREATE TABLE kept AS SELECT 7")
        server.process().kill()
        server.start()
        with database.connection() as conn:
            assert scalar(conn, "TABLE kept") == 7


def test_a_server_whose_socket_was_cleared_from_tmp_is_started_again(server):
    with server.running() as url:
        shutil.rmtree(conninfo_to_dict(url)["host"])
        server.start()
        connect(url).close()


def test_a_server_left_running_on_a_deleted_folder_does_not_stand_in_for_the_new_one(tmp_path):
    server = PrivateServer(tmp_path)
    server.folder.mkdir()
    server.start()
    left = server.process()
    shutil.rmtree(server.folder)
    with server.running() as url, connect(url) as conn:
        conn.execute("CREATE TABLE new ()")
        assert server.process() not in (left, None)


@pytest.mark.parametrize("password", ["sla@pta", "sla/pta", "sla?pta@", "sla%pta"])
def test_a_password_that_breaks_the_address_is_not_repeated(password):
    with pytest.raises(UserError, match="write @ as %40") as refusal:
        connect(f"postgresql://agentura:{password}@%2Fnesamas/atgarsis")
    assert "pta" not in str(refusal.value)


def test_a_pid_file_that_names_another_process_is_ignored(server):
    (server.folder / "data" / "postmaster.pid").write_text(f"{os.getpid()}\n")
    with server.running() as url, connect(url) as conn:
        assert scalar(conn, "SHOW listen_addresses") == ""


@as_root
@pytest.mark.parametrize("own_account", [False, True], ids=["any account", "the server's own"])
def test_other_accounts_cannot_connect(server, own_account):
    account = (server.folder / "data").stat().st_uid if own_account else "daemon"
    with server.running() as url:
        tried = subprocess.run([programs() / "psql", url, "-c", "SELECT 1"], user=account, cwd="/", capture_output=True)
    assert tried.returncode == 2
    assert b"Peer authentication failed" in tried.stderr or b"Permission denied" in tried.stderr


@as_root
def test_an_ordinary_account_runs_its_own():
    account = pwd.getpwnam("daemon")
    home = Path(tempfile.mkdtemp(prefix="mano duomenys ė"))
    os.chown(home, account.pw_uid, account.pw_gid)
    subprocess.run([sys.executable, "-c", AS_ANOTHER, home, str(account.pw_uid)], env={"PATH": os.defpath}, check=True)
    assert (home / "database" / "data").stat().st_uid == account.pw_uid
    shutil.rmtree(home)


def test_a_folder_of_a_version_that_is_not_installed_is_refused(tmp_path):
    (tmp_path / "database" / "data").mkdir(parents=True)
    (tmp_path / "database" / "data" / "PG_VERSION").write_text("99\n")
    with (
        pytest.raises(UserError, match="PostgreSQL 99, which this data folder uses"),
        PrivateServer(tmp_path).running(),
    ):
        pass
