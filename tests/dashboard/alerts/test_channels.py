import json
import logging
import socket

import lxml.html
import pytest
from pydantic import ValidationError

from atgarsis.settings import Settings
from atgarsis.wiring.alerts import channels
from dashboard.alerts import webhook
from dashboard.alerts.channel import Undelivered
from dashboard.alerts.message import AlertLine, AlertMessage, Section

NASTY = '<img src="http://x.example/a"> <!channel> @here *a* ![b](http://x.example/b) &amp; Žąsis'
SECTION = Section(NASTY, NASTY, lines=(AlertLine(NASTY, 'https://aidas.example/"><b>', NASTY, NASTY, "negative"),))
ALERT = AlertMessage("spike", "lt", NASTY, (SECTION,), "http://127.0.0.1:8501/today")


def send(home, alert=ALERT, **settings):
    (channel,) = channels(Settings(home=home, **settings))
    channel.send(alert, "identity", lambda: None)


def test_a_headline_stays_text_in_mail(mail_server, home):
    postbox = mail_server()
    send(home, **postbox.settings)
    (message,) = postbox.messages
    page = lxml.html.fromstring(message.get_body(["html"]).get_content())
    assert message["Subject"] == NASTY
    assert (page.text_content().count(NASTY), page.xpath("//img | //b | //script")) == (6, [])
    assert message.get_body(["plain"]).get_content().count(NASTY) == 6


@pytest.mark.parametrize("subject", ["a\r\nBcc: b@x.example", "a\u2028Bcc: b", "=?utf-8?q?a=0D=0ABcc:_b@x.example?="])
def test_a_subject_adds_no_header(mail_server, home, subject):
    postbox = mail_server()
    send(home, AlertMessage("spike", "en", subject, (), ""), **postbox.settings)
    (message,) = postbox.messages
    assert message["Bcc"] is None
    assert "Bcc:" in message["Subject"]
    assert "\n" not in message["Subject"]


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("password", ["geras", "geras slaptažodis"])
def test_mail_signs_in_only_to_a_trusted_server(mail_server, home, certificate, monkeypatch, security, password):
    postbox = mail_server(security)
    settings = postbox.settings | {"smtp_user": "ona", "smtp_password": password}
    with pytest.raises(Undelivered, match="certificate that is not trusted"):
        send(home, **settings)
    assert postbox.sign_ins == []
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    send(home, **settings)
    assert (postbox.sign_ins, len(postbox.messages)) == ([password], 1)


def test_by_default_nothing_goes_to_a_server_without_tls(mail_server, home):
    postbox = mail_server()
    with pytest.raises(Undelivered, match="does not offer STARTTLS"):
        send(home, **postbox.settings | {"smtp_security": "", "smtp_user": "ona", "smtp_password": "geras"})
    assert (postbox.sign_ins, postbox.messages) == ([], [])


def test_a_headline_stays_text_in_webhooks(hook, home):
    for style in ("json", "slack", "teams"):
        send(home, webhook_url=hook.url, webhook_style=style)
    data, slack, teams = hook.posts
    assert (data["id"], data["kind"], data["sections"][0]["lines"][0]["text"]) == ("identity", "spike", NASTY)
    assert ("<" in slack["text"], slack["mrkdwn"]) == (False, False)
    runs = [run for row in slack["blocks"][0]["elements"] for run in row["elements"]]
    assert [run["type"] for run in runs if run["text"] == NASTY] == ["text"] * 3 + ["link"] + ["text"] * 2
    runs = [run for row in teams["attachments"][0]["content"]["body"] for run in row["inlines"]]
    assert [run["type"] for run in runs if run["text"] == NASTY] == ["TextRun"] * 6


@pytest.mark.parametrize("style", ["slack", "teams"])
def test_a_long_brief_is_cut_for_chat_and_keeps_its_link(style):
    sections = (
        Section("ž" * 200, lines=(AlertLine("ž" * 250, "https://aidas.example/" + "a" * 300, "ž" * 400),) * 5),
    ) * 30
    posted = json.dumps(
        webhook.payload(AlertMessage("brief", "lt", "a", sections, ALERT.url), "", style), ensure_ascii=False
    )
    assert len(posted.encode()) < 25_000
    assert ALERT.url in posted


@pytest.mark.parametrize("status", [307, 404, 500])
def test_a_webhooks_refusal_is_a_failure_that_keeps_its_address_secret(hook, home, caplog, status):
    hook.status = status
    with caplog.at_level(logging.INFO), pytest.raises(Undelivered, match=rf"^The webhook answered {status}\.$"):
        send(home, webhook_url=hook.url)
    assert len(hook.posts) == 1
    assert "SLAPTAS" not in caplog.text + repr(channels(settings := Settings(home=home, webhook_url=hook.url)))
    assert "SLAPTAS" not in repr(settings)


def test_a_silent_webhook_times_out(hook, home, monkeypatch):
    monkeypatch.setattr(webhook, "TIMEOUT", 0.2)
    hook.answering.clear()
    with pytest.raises(Undelivered, match="did not answer in time"):
        send(home, webhook_url=hook.url)


def test_the_command_tries_every_channel_and_shows_no_secret(cli, mail_server, hook):
    postbox = mail_server()
    settings = {name.upper(): value for name, value in postbox.settings.items()} | {"WEBHOOK_URL": hook.url}
    done = cli("alerts", "test", **settings, SMTP_USER="ona", SMTP_PASSWORD="SLAPTAS", check=False)
    assert (done.returncode, done.stdout) == (1, "webhook: sent.\n")
    assert "refused the user name or password (535)" in done.stderr
    assert "SLAPTAS" not in done.stderr
    assert hook.posts[0]["subject"] == "Bandomasis pranešimas"


def test_servers_that_are_down_are_failures(home, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        with pytest.raises(Undelivered, match=r"^The webhook cannot be reached\.$"):
            send(home, webhook_url=f"http://127.0.0.1:{port}/SLAPTAS")
        with pytest.raises(Undelivered, match="cannot be reached: Connection refused"):
            send(home, smtp_host="127.0.0.1", smtp_port=port, mail_to="a@b.example", mail_from="a@b.example")


MAIL = {"mail_to": "a@b.example", "mail_from": "a@b.example", "smtp_host": "smtp.example"}


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"mail_to": "a@b.example"}, "needs ATGARSIS_SMTP_HOST"),
        ({"mail_to": "Ona <a@b.example>"}, "not a plain address"),
        (MAIL | {"mail_from": ""}, "needs one sender's address"),
        (MAIL | {"smtp_host": "smtp://ona:SLAPTAS@smtp.example"}, "name alone"),
        (MAIL | {"smtp_password": "SLAPTAS"}, "go together"),
        (MAIL | {"smtp_user": "a", "smtp_password": "SLAPTAS", "smtp_security": "none"}, "unprotected"),
        ({"webhook_url": "hooks.example/SLAPTAS"}, "write it as https"),
        ({"webhook_url": "https://hooks.example:SLAPTAS/"}, "write it as https"),
        ({"alerts": "brief,spikes"}, "spikes is not one of"),
        ({"export_tables": "artikles"}, "artikles is not one of companies"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(home, settings, fault):
    with pytest.raises(ValidationError, match=fault) as raised:
        Settings(home=home, **settings)
    assert "SLAPTAS" not in str(raised.value)
