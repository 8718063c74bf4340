"""Two invented years of news about three invented banks."""

import random
from datetime import date, datetime, timedelta

from store.records import VILNIUS
from tests.invented_news import BAD, GOOD, PLAIN, article, publish, track

PORTALS = ("aidas", "verslo-balsas", "kauno-naujienos")


def seed(conn, each=150):
    """Žarkana is liked until a fine in December 2026. One portal was not crawled for three days of that month."""
    rng, start = random.Random(1), datetime(2024, 10, 1, 9, tzinfo=VILNIUS)
    client = track(conn, "Žarkana", groups=("Bankai",))
    track(conn, "Velmora", groups=("Bankai",))
    track(conn, "Trinvestas", groups=("Bankai",))
    track(conn, "Kitagrupė", groups=("Prekyba",))
    news = [
        article(
            f"„{name}“ paskelbė {number}-ąją veiklos apžvalgą",
            f"Pasak „{name}“, paskolų portfelis {rng.choice(['augo', 'nekito'])} {number} proc.",
            *rng.choices([GOOD, BAD, PLAIN], [good, 2, 4], k=6),
            published=start + timedelta(days=rng.uniform(0, 821)),
            portal=rng.choice(PORTALS),
        )
        for name, good, count in (("Žarkana", 3, each), ("Velmora", 7, each // 2), ("Trinvestas", 3, 3))
        for number in range(count)
    ]
    fine = [
        article(
            f"Bankui „Žarkana“ skirta {number + 1} mln. eurų bauda",
            f"Bankui „Žarkana“ už {number + 2} metus trukusius pažeidimus skirta didžiausia šiemet bauda.",
            *(BAD, PLAIN),
            published=f"2026-12-{10 + number} 10:00",
            portal=PORTALS[number % 3],
        )
        for number in range(6)
    ]
    publish(conn, *news, *fine, article("Žarkana kviečia", GOOD, published="2026-12-05", sponsored=True))
    for portal, first in zip(PORTALS, (date(2024, 10, 1), date(2025, 1, 1), date(2025, 4, 1)), strict=True):
        conn.execute("INSERT INTO portals VALUES (%s, %s, true)", [portal, f"https://{portal}.example/"])
        conn.execute(
            "INSERT INTO covered_days SELECT %s, generate_series(%s::date, '2027-01-01', '1 day')", [portal, first]
        )
    conn.execute("DELETE FROM covered_days WHERE portal = 'aidas' AND day BETWEEN '2026-12-24' AND '2026-12-26'")
    return client
