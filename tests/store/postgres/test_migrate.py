import pytest

from store.errors import UserError
from store.postgres.connection import column, connect, scalar
from store.postgres.migrate import migrate


def test_a_newer_database_is_refused(conn):
    conn.execute("INSERT INTO migrations VALUES (9999)")
    with pytest.raises(UserError, match=r"newer Atgarsis \(schema 9999"):
        migrate(conn)


def test_a_failing_migration_changes_nothing(new_database, tmp_path):
    (tmp_path / "0001_good.sql").write_text("CREATE TABLE first ()")
    with connect(new_database(migrated=False)) as conn:
        migrate(conn, tmp_path)
        (tmp_path / "0002_bad.sql").write_text("CREATE TABLE second (); SELECT 1 / 0")
        with pytest.raises(Exception, match="division by zero"):
            migrate(conn, tmp_path)
        assert column(conn, "TABLE migrations") == [1]
        assert scalar(conn, "SELECT to_regclass('second')") is None


def test_a_malformed_address_is_not_repeated():
    with pytest.raises(UserError) as refusal:
        connect("postgres:/user:secret@host")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("setting", ["ROLE pg_monitor", "default_transaction_read_only = on"])
def test_an_account_that_cannot_write_is_told_what_it_needs(new_database, setting):
    with connect(new_database(migrated=False)) as conn:
        conn.execute(f"SET {setting}")
        with pytest.raises(UserError, match="owned by its account"):
            migrate(conn)
