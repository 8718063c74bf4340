"""Invented pages about invented companies."""

import json
from datetime import datetime

from crawler.extraction import extract
from crawler.portals.definition import Portal
from store.records import VILNIUS

NOW = datetime(2026, 3, 20, 14, 0, tzinfo=VILNIUS)
PUBLISHED = datetime(2026, 3, 10, 9, 30, tzinfo=VILNIUS)
URL = "https://www.zinios.example/verslas/gintaro-gija-atidare-gamykla"
TITLE = "„Gintaro gija“ atidarė gamyklą – įdarbins 120 žmonių"
LEAD = "Tekstilės bendrovė „Gintaro gija“ antradienį Utenoje atidarė antrąją savo gamyklą, kuri kainavo 14 mln. eurų."
BODY = [
    "Naujajame ceche bus audžiami lininiai audiniai, kurių didžioji dalis keliaus į Skandinaviją ir Japoniją.",
    "„Užsakymų turime pusantrų metų į priekį, todėl plėtros atidėlioti nebegalėjome“, – sakė įmonės vadovė.",
    "Pernai bendrovės pajamos augo penktadaliu, o grynasis pelnas pasiekė 2,3 mln. eurų ir buvo skirtas statyboms.",
    "Savivaldybė žada iki rudens nutiesti prie gamyklos naują gatvę ir pakeisti autobusų tvarkaraščius.",
]
TEXT = "\n".join([LEAD, *BODY])
OTHER = "Prekybos tinklas „Žalioji varna“ nubaustas už klaidinančias nuolaidas, o jo vadovas ketina sprendimą skųsti."
DATED = '<meta property="article:published_time" content="2026-03-10T09:30:00+02:00">'
H1 = f"<h1>{TITLE}</h1>"


def p(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def teasers(count=6, tag="div", summary=OTHER):
    card = '<{0}><h3><a href="/kita-{1}">„Žalioji varna“ sulaukė {1} baudų</a></h3><i>2026-03-19</i><p>{2}</p></{0}>'
    return "".join(card.format(tag, number, f"{summary} ({number}).") for number in range(count))


def json_ld(**fields):
    data = {"@type": "NewsArticle", "headline": TITLE} | fields
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


ARTICLE = f"<article>{H1}{p(LEAD, *BODY)}</article>"


def page(content=ARTICLE, head=DATED, title=TITLE):
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title} | Žinios</title>{head}</head><body>'
        f'<header><a href="/">Žinios</a><ul><li><a href="/partneriai">Partnerio turinys</a></li></ul></header>'
        f"{content}<footer><p>© 2026 UAB „Žinios“. Visos teisės saugomos.</p></footer></body></html>"
    )


def read(html, url=URL, listed_at=None, **rules):
    return extract(html, url, Portal(name="zinios", home="https://zinios.example/", **rules), NOW, "lt", listed_at)
