"""Invented coverage whose true tones are known, and a team that codes it."""

from datetime import timedelta
from random import Random

from scoring.validation.coding import code
from scoring.validation.sampling import draw
from store.records import Tone
from store.review import coding
from store.review.coding import Unit
from tests.invented_news import NOW, article, publish, track

# The keyword tool misses the good news that lacks its keyword.
LINES = ("Pelnas augo {} kartą.", "Laimėtas {} apdovanojimas.", "Skirta {} eurų bauda.", "Posėdis vyks {} salėje.")


def true_tone(text):
    return Tone(("augo" in text or "Laimėtas" in text) - ("bauda" in text))


def cover(conn, articles=60, tool=None, now=NOW):
    """Gives the company's id. With a neutral title and the four lines, the true ARI% is 60 and the tool's 50."""
    company = track(conn, "Zentvo")
    publish(
        conn,
        *(
            article(
                f"„Zentvo“ pranešimas {n}", *(line.format(n) for line in LINES), published=now - timedelta(days=5 * n)
            )
            for n in range(2, 2 + articles)
        ),
        tool=tool,
    )
    return company.id


def code_a_sample(conn, size, coder="Ona", unit=Unit.SENTENCE):
    draw(conn, unit, size, "lt", coder, NOW, Random(1))
    for item in coding.items(conn, unit, drawn_only=True):
        code(conn, item.id, coder, true_tone(item.text), NOW)
