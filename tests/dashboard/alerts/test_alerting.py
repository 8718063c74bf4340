"""The worker's turns, under a clock that the test moves. Every call of `turn` is a freshly started worker."""

import os
import subprocess
import sys
from dataclasses import asdict
from datetime import timedelta

import pytest

from atgarsis.settings import Settings
from atgarsis.wiring.alerts import Alerting
from atgarsis.wiring.database import now
from dashboard.alerts.message import AlertMessage
from dashboard.alerts.outbox import send_due
from dashboard.alerts.webhook import Webhook
from scoring.pipeline.ingest import ingest_articles
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState, save_diagnosis
from store.worker import alerts
from tests.invented_news import BAD, GOOD, NOW, Failing, Keywords, article, begin_rescoring, numbers, process, track

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
LETTER = asdict(AlertMessage("test", "en", "Labas", (), ""))


@pytest.fixture
def turn(database, home):
    def take(*moments, **settings):
        """One worker's life, with a turn at each moment."""
        given = Settings(home=home, tone_tools="keywords", ui_language="en", **settings)
        clock = [moments[0]]
        alerting = Alerting(given, database, lambda: clock[0], lambda: False)
        for clock[0] in moments:
            alerting.run_due()

    return take


@pytest.fixture
def client(conn):
    """With a quiet past."""
    company = track(conn, "Žarkana")
    store(conn, NOW - 200 * DAY, [article("Žarkana įkurta", GOOD, published=NOW - 200 * DAY)])
    return company


def store(conn, when, articles):
    ingest_articles(conn, articles, when)
    process(conn)


def fines(published, stories=5):
    return [article(f"Žarkana: bauda {next(numbers)}", BAD, published=published) for _ in range(stories)]


def subjects(hook):
    return [post["subject"] for post in hook.posts]


def test_the_brief_goes_once_a_day_and_tells_each_story_once(conn, client, turn, mail_server):
    postbox, morning = mail_server(), NOW.replace(hour=7, minute=30)
    track(conn, "Velmora")
    good = article("Žarkana plečiasi", "Bankas Žarkana augo.", published=morning - 3 * HOUR)
    store(conn, morning - HOUR, [good, *fines(morning - 2 * HOUR, 1)])
    turn(morning - MINUTE, **postbox.settings)
    assert postbox.messages == []
    turn(morning, morning + HOUR, **postbox.settings)
    store(conn, morning + HOUR, [article("Žarkana vakare", GOOD, published=morning + HOUR)])
    for later in (2 * HOUR, DAY, DAY + HOUR, 2 * DAY):
        turn(morning + later, **postbox.settings)
    assert postbox.subjects == ["Morning brief, 2 Jan 2027: 2 stories", "Morning brief, 3 Jan 2027: 1 story"]
    first, second = (message.get_body(["plain"]).get_content() for message in postbox.messages)
    assert first.index("bauda") < first.index("plečiasi") < first.index("Bankas Žarkana augo.") < first.index("Velmora")
    assert ("vakare" in second, "plečiasi" in second) == (True, False)


def test_the_brief_waits_for_unread_news_and_loses_none(conn, client, turn, hook):
    ingest_articles(conn, fines(NOW - HOUR, 1), NOW - HOUR)
    turn(NOW, NOW + 31 * MINUTE, webhook_url=hook.url)
    process(conn)
    ingest_articles(conn, fines(NOW + DAY - HOUR, 1), NOW + DAY - HOUR)
    turn(NOW + DAY, webhook_url=hook.url)
    assert hook.posts == []
    process(conn)
    turn(NOW + DAY + MINUTE, webhook_url=hook.url)
    assert subjects(hook) == ["Morning brief, 3 Jan 2027: 2 stories"]


def test_a_burst_is_one_alert_however_long_it_lasts(conn, client, turn, hook):
    for day in (0, 1, 2, 20):
        store(conn, NOW + day * DAY, fines(NOW + day * DAY, 7))
        for later in (HOUR, 2 * HOUR, DAY - HOUR):
            turn(NOW + day * DAY + later, webhook_url=hook.url, alerts="spike")
        assert subjects(hook) == ["Spike in negative coverage: Žarkana"] * (1 if day < 20 else 2)
    (section,) = hook.posts[0]["sections"]
    assert section["lead"].startswith("Clearly negative stories in two days: 7.")
    assert [line["tone"] for line in section["lines"]] == ["negative"] * 5 + [None]


def praise(days):
    return [article(f"Žarkana: žinia {next(numbers)}", GOOD, published=NOW - day * DAY) for day in days]


def test_alerts_go_on_while_a_new_version_scores_the_archive(conn, client, turn, hook):
    store(conn, NOW - 2 * DAY, praise(range(3, 100)))
    ingest_articles(conn, fines(NOW - HOUR, 7), NOW - HOUR)
    begin_rescoring(conn, batches=1)
    turn(NOW, NOW + HOUR, webhook_url=hook.url)
    assert subjects(hook) == ["Spike in negative coverage: Žarkana", "Morning brief, 2 Jan 2027: 7 stories"]
    for post in hook.posts:
        assert [line["tone"] for line in post["sections"][-1]["lines"]] == ["negative"] * 5 + [None]
        assert all("/articles?" in each["url"] and "newest=1" in each["url"] for each in post["sections"])
        assert "a new version of the tone tool" in post["footer"]


def test_a_new_version_does_not_tell_of_a_burst_again(conn, client, turn, hook):
    store(conn, NOW - HOUR, [*praise(n / 4 for n in range(12, 120)), *fines(NOW - HOUR, 7)])
    turn(NOW, webhook_url=hook.url, alerts="spike")
    for step in range(1, 6):
        begin_rescoring(conn, batches=1)
        turn(NOW + 6 * step * HOUR, webhook_url=hook.url, alerts="spike")
    assert len(hook.posts) == 1


@pytest.mark.parametrize("fails", [False, True])
def test_a_past_that_a_new_version_has_not_scored_makes_no_spike(conn, client, turn, hook, fails):
    """Four fines are nothing new for this company, though its last month was quiet."""
    usual = [each for day in range(40, 200, 8) for each in fines(NOW - day * DAY, 4)]
    store(conn, NOW - 2 * DAY, [*praise(range(3, 31)), *usual])
    fresh = [article(f"Žarkana: bauda {next(numbers)}", published=NOW - HOUR) for _ in range(4)]
    ingest_articles(conn, fresh, NOW - HOUR)
    begin_rescoring(conn, 20 if fails else 1, (Failing if fails else Keywords)(version="2"))
    turn(NOW, webhook_url=hook.url, alerts="spike")
    assert hook.posts == []


def test_a_backfill_raises_nothing(conn, client, turn, hook):
    store(conn, NOW - HOUR, [each for days in (3, 4, 30, 31) for each in fines(NOW - days * DAY)])
    turn(NOW, NOW + HOUR, NOW + DAY, webhook_url=hook.url)
    assert hook.posts == []


def test_alerts_can_be_kept_to_a_group(conn, client, turn, hook):
    track(conn, "Velmora", groups=("Klientai",))
    store(conn, NOW - HOUR, fines(NOW - HOUR))
    turn(NOW, webhook_url=hook.url, alert_group="klientai")
    assert hook.posts == []


def test_failing_portals_are_told_of_once_until_they_have_recovered(conn, turn, hook):
    failing = Diagnosis(HealthState.FAILING, FailureCode.BLOCKED)
    for name in ("aidas", "balsas"):
        conn.execute("INSERT INTO portals VALUES (%s, '', true)", [name])
        save_diagnosis(conn, name, failing, NOW)
    # It flaps, the worker is off for two days, it works for a day, and it fails again.
    story = [
        (0, failing),
        (1, Diagnosis(HealthState.OK)),
        (2, failing),
        (50, failing),
        (51, Diagnosis(HealthState.OK)),
        (75, failing),
    ]
    for hours, verdict in story:
        save_diagnosis(conn, "aidas", verdict, NOW + hours * HOUR)
        turn(NOW + hours * HOUR, webhook_url=hook.url)
    assert subjects(hook) == ["Crawling fails: aidas, balsas", "Crawling fails: aidas"]
    assert hook.posts[0]["sections"][0]["lines"][0]["quote"] == str(FailureCode.BLOCKED.words)


def test_a_failed_channel_is_retried_with_back_off_and_repeats_no_other(conn, turn, hook, mail_server, caplog):
    postbox = mail_server()
    settings = postbox.settings | {"mail_to": "ona@a.example, jonas@a.example", "webhook_url": hook.url}
    alerts.add(conn, "once", LETTER, ["ona@a.example", "jonas@a.example", "webhook"], NOW)
    hook.status, postbox.refused, tries = 503, {"jonas@a.example"}, []
    for minute in range(8):
        turn(NOW + minute * MINUTE, **settings)
        tries.append(len(hook.posts))
    assert tries == [1, 2, 2, 3, 3, 3, 3, 4]
    hook.status, postbox.refused = 204, set()
    turn(NOW + HOUR, NOW + DAY, **settings)
    assert [message["To"] for message in postbox.messages] == ["ona@a.example", "jonas@a.example"]
    assert (len(hook.posts), len(set(hook.keys))) == (5, 1)
    assert {each.state for each in alerts.latest(conn, 9)} == {"sent"}
    assert "The webhook answered 503." in caplog.text
    assert "SLAPTAS" not in caplog.text


def test_an_unsendable_alert_holds_up_no_other(conn, turn, hook):
    alerts.add(conn, "broken", {}, ["webhook"], NOW)
    alerts.add(conn, "sound", LETTER, ["webhook"], NOW)
    turn(NOW, NOW + MINUTE, webhook_url=hook.url)
    assert subjects(hook) == ["Labas"]


def test_of_two_workers_only_one_sends(conn, hook):
    alerts.add(conn, "once", LETTER, ["webhook"], NOW)

    def the_other_goes_first():
        send_due(conn, [Webhook(hook.url)], lambda: NOW, lambda: False)

    send_due(conn, [Webhook(hook.url)], lambda: NOW, the_other_goes_first)
    assert (subjects(hook), alerts.latest(conn, 1)[0].state) == (["Labas"], "sent")


def test_a_stale_alert_is_given_up_and_listed(conn, turn, hook, cli, database_url):
    alerts.add(conn, "once", LETTER, ["webhook"], NOW)
    hook.status = 500
    turn(NOW, NOW + 4 * DAY, NOW + 5 * DAY, webhook_url=hook.url)
    assert len(hook.posts) == 1
    listed = cli("alerts", "list", DATABASE_URL=database_url).stdout
    assert listed == "2027-01-02T12:00:00+02:00\twebhook\tabandoned\tLabas\tThe webhook answered 500.\n"


def test_a_worker_killed_before_the_answer_does_not_send_again(conn, turn, hook, database_url, home):
    alerts.add(conn, "once", LETTER, ["webhook"], now())
    hook.answering.clear()
    settings = {"DATABASE_URL": database_url, "WEBHOOK_URL": hook.url, "TONE_TOOLS": "lexicon", "HOME": str(home)}
    environment = os.environ | {f"ATGARSIS_{name}": value for name, value in settings.items()}
    with subprocess.Popen([sys.executable, "-m", "atgarsis", "worker"], env=environment) as worker:
        received = hook.received.wait(120)
        worker.kill()
    hook.answering.set()
    turn(now() + HOUR, webhook_url=hook.url)
    assert (received, len(hook.posts), alerts.latest(conn, 1)[0].state) == (True, 1, "unconfirmed")
