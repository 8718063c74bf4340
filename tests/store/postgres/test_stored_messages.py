import shutil

from store.crawling.health import portal_health
from store.postgres.connection import connect
from store.postgres.migrate import MIGRATIONS, migrate
from store.worker import requests, runs
from store.worker.requests import RequestKind
from tests.invented_news import NOW


def test_text_stored_before_messages_had_codes_is_kept(new_database, tmp_path):
    for file in MIGRATIONS.glob("*.sql"):
        if file.name < "0011":
            shutil.copy(file, tmp_path)
    old = 'The model {name} is "missing".'
    with connect(new_database(migrated=False)) as conn:
        migrate(conn, tmp_path)
        conn.execute("INSERT INTO workers VALUES ('a', %s, %s), ('b', %s, NULL)", [NOW, old, NOW])
        requests.ask(conn, RequestKind.CRAWL, "", "Ona", NOW)
        conn.execute("UPDATE requests SET outcome = %s", [old])
        conn.execute("INSERT INTO portals (name, home, enabled) VALUES ('aidas', '', true)")
        conn.execute("INSERT INTO crawl_states (portal, detail) VALUES ('aidas', %s)", [old])
        migrate(conn)
        assert [worker.error for worker in runs.live_workers(conn, NOW)] == [old, None]
        assert requests.recent(conn, [RequestKind.CRAWL])[0].outcome == old
        assert portal_health(conn, NOW)[0].detail == old
