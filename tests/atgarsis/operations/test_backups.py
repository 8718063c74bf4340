import os
import shutil
import stat
import subprocess
from datetime import timedelta

import psutil
import pytest
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from atgarsis.operations import backups
from atgarsis.settings import Settings
from atgarsis.worker.jobs import Stopped
from store.crawling import raw_pages
from store.crawling.raw_pages import RawPage
from store.errors import UserError
from store.postgres.binaries import installed
from store.postgres.connection import Database, column, connect
from store.postgres.dumps import DumpPrograms
from store.postgres.migrate import migrate
from store.worker import runs
from tests.invented_news import BAD, GOOD, NOW, article, process, publish, track


def everything(url):
    with connect(url) as conn:
        tables = column(conn, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
        rows = sql.SQL("SELECT each::text FROM {} AS each ORDER BY 1")
        return {table: column(conn, rows.format(sql.Identifier(table))) for table in tables}


def restore(url, file, safety_copy=None):
    with connect(url) as conn:
        return backups.restore(conn, url, file, safety_copy)


@pytest.fixture(scope="module")
def source(new_database):
    url = new_database()
    with connect(url) as conn:
        track(conn, "Zentvo")
        publish(conn, article("Zentvo plečiasi", GOOD), article("Zentvo: \\. ąžuolas\t'", BAD))
        raw_pages.keep(conn, "aidas", [RawPage("k", "https://aidas.example/k", NOW, bytes(range(256)))])
    return url


@pytest.fixture(scope="module")
def file(source, tmp_path_factory):
    made = tmp_path_factory.mktemp("backup") / "-atsarginė kopija"
    with connect(source) as conn:
        backups.back_up(conn, source, made)
    return made


def test_the_commands_move_everything_to_a_new_private_server_and_back(cli, source, tmp_path, new_database):
    assert "2 articles, 1 companies" in cli("backup", tmp_path / "first", DATABASE_URL=source).stderr
    assert stat.S_IMODE((tmp_path / "first").stat().st_mode) == 0o600
    cli("restore", tmp_path / "first")
    assert "add --replace" in cli("restore", tmp_path / "first", check=False).stderr
    assert "backups/before-restore-" in cli("restore", tmp_path / "first", "--replace").stderr
    cli("backup", tmp_path / "second")
    restore(copy := new_database(migrated=False), tmp_path / "second")
    assert everything(copy) == everything(source)


def test_a_database_that_was_only_opened_is_empty_and_takes_new_articles_afterwards(conn, database_url, source, file):
    process(conn)
    runs.start(conn, "nightly", NOW)
    assert not restore(database_url, file)
    assert everything(database_url) == everything(source)
    assert publish(conn, article("Zentvo vėl", GOOD)) == [3]


def test_an_owner_who_is_no_superuser_can_restore_and_back_up(new_database, source, file, tmp_path):
    with connect(url := new_database(migrated=False)) as conn:
        conn.execute(f"CREATE ROLE agentura; ALTER DATABASE {conn.info.dbname} OWNER TO agentura")
    with connect(url := make_conninfo(url, options="-c role=agentura")) as conn:
        migrate(conn)
    restore(url, file)
    restore(url, file, tmp_path / "safety")
    assert everything(url) == everything(source)


def test_data_is_replaced_only_when_asked_and_a_copy_is_kept(conn, database_url, source, file, tmp_path):
    track(conn, "Mildrava")
    before = everything(database_url)
    with pytest.raises(UserError, match=r"not empty \(it has companies\)"):
        restore(database_url, file)
    with Database(database_url) as running, running.connection(), pytest.raises(UserError, match="Stop it first"):
        restore(database_url, file, tmp_path / "safety")
    assert everything(database_url) == before

    assert restore(database_url, file, tmp_path / "safety")
    assert everything(database_url) == everything(source)
    restore(database_url, tmp_path / "safety", tmp_path / "again")
    assert everything(database_url) == before


def test_another_programs_database_is_not_empty(new_database, file):
    with connect(url := new_database(migrated=False)) as conn:
        conn.execute("CREATE TABLE migrations (name text); CREATE TABLE runs ()")
    with pytest.raises(UserError, match="not empty"):
        restore(url, file)


def test_any_damage_is_refused(conn, database_url, file, tmp_path):
    whole, before = file.read_bytes(), everything(database_url)
    places = [*range(0, len(whole), 997), *range(len(whole) - 110, len(whole), 3)]
    for at in places:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            (tmp_path / "damaged").write_bytes(damaged)
            with pytest.raises(UserError, match=r"damaged|not a backup"):
                backups.restore(conn, database_url, tmp_path / "damaged", tmp_path / "safety")
    assert everything(database_url) == before


def test_a_newer_backup_is_refused_and_an_older_one_is_migrated(conn, database_url, new_database, tmp_path):
    target = new_database()
    before = everything(target)
    conn.execute("INSERT INTO migrations VALUES (9999)")
    backups.back_up(conn, database_url, tmp_path / "backup")
    with pytest.raises(UserError, match=r"newer Atgarsis \(schema 9999"):
        restore(target, tmp_path / "backup")
    assert everything(target) == before

    shutil.copy(min(backups.MIGRATIONS.glob("*.sql")), tmp_path)
    with connect(url := new_database(migrated=False)) as old:
        migrate(old, tmp_path)
        backups.back_up(old, url, tmp_path / "backup")
    restore(target, tmp_path / "backup")
    assert everything(target) == before


@pytest.mark.parametrize("failing", ["psql", "pg_restore"])
def test_a_restore_that_fails_halfway_changes_nothing(conn, database_url, file, tmp_path, failing):
    track(conn, "Mildrava")
    (tmp_path / "archive").write_bytes(file.read_bytes()[: -600 if failing == "pg_restore" else None])
    if failing == "psql":
        conn.execute("ALTER INDEX counts_by_day RENAME TO moved; CREATE VIEW counts_by_day AS SELECT 1")
    before = everything(database_url)
    with pytest.raises(UserError, match=f"{failing} failed"):
        DumpPrograms.matching(conn, database_url).restore(tmp_path / "archive")
    assert everything(database_url) == before


def test_a_backup_that_fails_leaves_the_earlier_one_and_no_other_file_is_replaced(conn, database_url, file, tmp_path):
    def stop():
        raise Stopped

    folder = tmp_path / "backups"
    folder.mkdir()
    earlier, table = shutil.copy(file, folder / "earlier"), folder / "įmonės.csv"
    table.write_text("name")
    with pytest.raises(Stopped):
        backups.back_up(conn, database_url, earlier, check=stop)
    with pytest.raises(UserError, match="pg_dump failed"):
        backups.back_up(conn, make_conninfo(database_url, dbname="absent"), earlier)
    for other in (table, folder, folder / "absent" / "backup"):
        with pytest.raises(UserError, match=r"is not a backup|cannot be written"):
            backups.back_up(conn, database_url, other)
    assert {each: each.read_bytes() for each in folder.iterdir()} == {earlier: file.read_bytes(), table: b"name"}


def test_the_password_is_in_no_argument(conn, database_url, tmp_path):
    conn.execute("CREATE TABLE long AS SELECT gen_random_uuid() FROM generate_series(1, 150000)")
    seen = []

    def look():
        dumps = [child for child in psutil.Process().children() if child.name() == "pg_dump" and not seen]
        seen.extend((" ".join(child.cmdline()), child.environ()["PGPASSWORD"]) for child in dumps)

    backups.back_up(conn, make_conninfo(database_url, password="sl'apta žodis"), tmp_path / "backup", check=look)
    ((arguments, password),) = seen
    assert conninfo_to_dict(database_url)["dbname"] in arguments
    assert ("apta" in arguments, password) == (False, "sl'apta žodis")


def test_a_few_nightly_backups_are_kept_and_an_empty_database_pushes_none_out(home, source, database_url):
    settings = Settings(home=home, backups_kept=2)
    own = backups.file_for(settings, "before-restore", NOW)
    own.parent.mkdir()
    own.touch()
    for night, url in enumerate([source, source, source, database_url]):
        backups.back_up_nightly(settings, url, NOW + timedelta(days=night), lambda: None)
    kept = ["nightly-2027-01-03T100000Z.dump", "nightly-2027-01-04T100000Z.dump"]
    assert sorted(each.name for each in own.parent.iterdir()) == [own.name, *kept]
    restore(database_url, own.parent / kept[-1])
    assert everything(database_url) == everything(source) | {"raw_pages": []}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, True),
        ({"demo": True}, False),
        ({"backups_kept": 0}, False),
        ({"database_url": "postgresql://"}, False),
        ({"database_url": "postgresql://", "backup_folder": "kopijos"}, True),
    ],
)
def test_who_gets_nightly_backups(home, given, expected):
    assert backups.are_nightly(Settings(home=home, **given)) is expected


def test_pg_restore_reads_a_backup_too(file):
    listed = subprocess.run([max(installed().items())[1] / "pg_restore", "-f", "-", file], capture_output=True)
    assert (listed.returncode, "Zentvo plečiasi".encode() in listed.stdout) == (0, True)


@pytest.mark.skipif(len(installed()) < 2, reason="needs two versions of PostgreSQL, the second on PATH")
def test_the_path_to_a_newer_postgresql(cli, home, source, file, tmp_path, monkeypatch):
    oldest, newest = min(installed()), max(installed())
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.defpath)
        cli("status")
    cli("restore", file)
    assert f"PostgreSQL {oldest} in" in cli("status").stdout

    cli("backup", tmp_path / "before")
    (home / "database").rename(home / "database.old")
    cli("restore", tmp_path / "before")

    assert f"PostgreSQL {newest} in" in cli("status").stdout
    as_of = ("--as-of", NOW.date(), "--tool", "keywords")
    assert cli("export", "sentences", *as_of).stdout == cli("export", "sentences", *as_of, DATABASE_URL=source).stdout
    # And back, should it be needed.
    cli("backup", tmp_path / "after")
    shutil.rmtree(home / "database")
    (home / "database.old").rename(home / "database")
    assert "Restored: 2 articles" in cli("restore", tmp_path / "after", "--replace").stderr
