# Each invented page reads best on one line.
# ruff: noqa: E501
import json
from unicodedata import normalize

import pytest

from crawler.extraction import Route
from crawler.portals.definition import Selectors
from tests.crawler.extraction.pages import (
    ARTICLE,
    BODY,
    DATED,
    H1,
    LEAD,
    OTHER,
    PUBLISHED,
    TEXT,
    TITLE,
    json_ld,
    p,
    page,
    read,
    teasers,
)

A, B, C, D = BODY
ALL = p(LEAD, *BODY)
ADVERT = "<div><span>Reklama</span></div>"
COMMENT = (
    "Visa tai yra melas, aš ten dirbau trejus metus ir atlyginimo laiku negavau nė karto, nesitikėkite nieko gero."
)
COMMENTS = "".join(f"<div><b>Skaitytojas {n}</b>{p(f'{COMMENT} {n}.' * 4)}</div>" for n in range(8))


def around(middle):
    return f"<article>{H1}<div>{p(LEAD, A, B)}{middle}{p(C, D)}</div></article>"


LAYOUTS = {
    "plain": ARTICLE,
    "no container": H1 + ALL,
    "no container, teasers": H1 + ALL + teasers(),
    "heading of the second rank": f'<h1><a href="/">Žinios</a></h1><div><h2>{TITLE}</h2>{ALL}</div>',
    "line breaks": f"<table><tr><td>{H1}{'<br><br>'.join([LEAD, *BODY])}</td><td>{teasers()}</td></tr></table>",
    "whole page in a form": f"<form>{H1}<div>{ALL}</div></form>",
    "wrapper named for its sidebar": f'{H1}<div class="layout-sidebar"><div>{ALL}</div></div>{teasers(3)}',
    "hidden until scripts run": f'{H1}<div style="display:none">{ALL}</div>',
    "lead outside the body": f"<div>{H1}{p(LEAD)}</div><div><div>{p(*BODY)}</div></div>",
    "lead as a heading": f"<header>{H1}<h2>{LEAD}</h2></header><section>{p(*BODY)}</section>",
    "lead repeated": f'{H1}<div class="lead">{LEAD}</div><div>{ALL}</div>',
    "lead shortened": f'{H1}<div class="lead">{LEAD[:70]}…</div><div>{ALL}</div>',
    "lead beside the picture": f'<div>{H1}<div><img src="a.jpg"><p class="lead">{LEAD}</p></div></div><div>{p(*BODY)}</div>',
    "body split by adverts": f'{H1}<div class="a">{p(LEAD, A)}</div>{ADVERT}<div class="a">{p(B, C)}</div>{ADVERT}<div class="a">{p(D)}</div>',
    "body split over rows": H1
    + "".join(f'<div class="row"><div class="col-8">{part}</div></div>' for part in (p(LEAD, A, B), p(C, D))),
    "body split over unlike boxes": f'<article>{H1}<div class="one">{p(LEAD, A, B)}</div>{ADVERT}<div class="two">{p(C, D)}</div></article>',
    "body split over sections": f"<article>{H1}{p(LEAD)}<section>{p(A, B, C)}</section><section>{p(D)}</section></article>",
    "each paragraph wrapped": f"{H1}<div>"
    + "".join(f'<div class="fragment"><div class="paragraph">{p(t)}</div></div>' for t in [LEAD, *BODY])
    + "</div>",
    "teasers outweigh the body": f"<div>{teasers(20)}</div>{ARTICLE}<div>{teasers(20, 'article')}</div>",
    "teaser in the body": around(teasers(1)),
    "teaser with its picture": around(
        f'<div><a href="/k"><img src="a.jpg"></a><a href="/k">Kita žinia apie prekybos tinklą</a>{p(OTHER)}</div>'
    ),
    "teaser all in a link": around(f'<a href="/k"><h4>Kita žinia</h4>{p(OTHER)}</a>'),
    "teaser with the link last": around(
        f'<div><h4>Bauda tinklui</h4>{p(OTHER)}<a href="/k">Skaityti daugiau</a></div>'
    ),
    "links in the body": around(f'<h3>Kiti rašo</h3><ul><li><a href="/k">{OTHER}</a></li></ul>'),
    "list of stories in the body": around(f"<div><h2>Svarbiausia</h2>{teasers(3)}<div>{OTHER}</div></div>"),
    "read also": around('<p><b>Taip pat skaitykite:</b> <a href="/k">„Žalioji varna“ nubausta</a></p>'),
    "pointer to another story": around(f'<p>Plačiau apie tai skaitykite: <a href="/k">{OTHER[:60]}</a></p>'),
    "pointer ends the paragraph": ARTICLE.replace(B, f'{B} <b>Taip pat skaitykite:</b> <a href="/k">{OTHER}</a>'),
    "body also named like furniture": f'{H1}<div class="article-body subscriber-content">{ALL}</div>{teasers()}',
    "credit in brackets": around(p("Gamyklos cechas (V. Pavardenio nuotr.).")),
    "caption": around(f'<figure><img src="a.jpg"><figcaption>{OTHER}</figcaption></figure>'),
    "unnamed caption": around(f'<div><img src="a.jpg"><div>{OTHER}</div></div>'),
    "credit": around(p("Gamyklos cechas / V. Pavardenio nuotr.")),
    "caption above the body": f'{H1}<div><img src="a.jpg">{p(OTHER)}</div><div>{ALL}</div>',
    "pull quote": around("<blockquote>Užsakymų turime pusantrų metų į priekį.</blockquote>"),
    "embedded post": around(f'<blockquote class="twitter-tweet">{p(OTHER)}</blockquote>'),
    "hidden data": around(f'<div hidden>{OTHER}</div><div>{{"reklama": "{OTHER}"}}</div>'),
    "named comments": f'{ARTICLE}<div id="komentarai">{COMMENTS}</div>',
    "comments under a heading": f"<div>{H1}{ALL}<h3>Komentarai (8)</h3>{COMMENTS}</div>",
    "comments under a plain label": f"<div>{H1}<div>{ALL}</div><div>Skaitytojų komentarai</div>{COMMENTS}</div>",
    "next article below": f"<div>{ARTICLE}<article><h1>Kita žinia</h1>{p(*[f'{OTHER} {n}.' for n in range(20)])}</article></div>",
    "author's box": f'<article>{H1}<div>{ALL}</div><div class="author"><b>Vardenė</b>{p(OTHER * 2)}</div></article>',
    "cookie banner": f"<div>{p('Naudojame slapukus, kad pagerintume jūsų patirtį. ' * 20)}</div>{ARTICLE}",
    "notice": f"<div>{H1}{ALL}{p('Be raštiško ELTA sutikimo šios naujienos tekstą kopijuoti draudžiama.')}</div>",
    "notice ends the paragraph": f"<div>{H1}{p(LEAD, A, B, C, D + ' Visos teisės saugomos.')}</div>",
    "byline and tags": f"<div>{H1}{p('Vardenė Pavardenė', '2026-03-10')}{ALL}{p('Šaltinis: BNS', 'Žymos: linas, Utena')}</div>",
    "dateline": f"<div>{H1}<ul><li>Verslas</li><li>10:30</li></ul>{p('2026 m. kovo 10 d.')}{ALL}</div>",
    "badge in the heading": ARTICLE.replace("</h1>", '<span class="count">12</span></h1>'),
    "body named like furniture": f'<div>{H1}{p(LEAD)}</div><div class="share-text">{p(*BODY)}</div>',
    "soft hyphens and inline tags": ARTICLE.replace("gamyklą", "ga&shy;myk<span class='share'>lą</span>"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_the_title_lead_and_body_are_taken(layout):
    article = read(page(LAYOUTS[layout])).article
    assert (article.title, article.text, article.published) == (TITLE, TEXT, PUBLISHED)
    assert not (article.paywalled or article.sponsored or article.press_release)


@pytest.mark.parametrize(
    "flash", [["Pelnas augo.", "Akcijos brango.", "Vadovė patenkinta.", "Plėtra tęsis."], [A], [A, B]]
)
@pytest.mark.parametrize("picture", ["", '<img src="a.jpg">'])
def test_a_wire_flash_is_kept_among_teasers(flash, picture):
    html = page(f"<main>{H1}<div>{picture}{p(*flash)}</div></main><div>{teasers(12)}</div>")
    assert read(html).article.text == "\n".join(flash)


def test_subheadings_lists_quotations_and_tables_stay():
    middle = (
        "<h2>Kas toliau</h2><ul><li>nauja dažykla</li><li>saulės jėgainė</li></ul>"
        "<blockquote>„Mes tik pradedame“, – tikino ji.</blockquote><table><tr><td>2025 m.</td><td>31 mln.</td></tr></table>"
        '<p>Apie tai <a href="/k">rašėme pernai</a>.</p>'
    )
    kept = [
        "Kas toliau",
        "nauja dažykla",
        "saulės jėgainė",
        "„Mes tik pradedame“, – tikino ji.",
        "2025 m. 31 mln.",
        "Apie tai rašėme pernai.",
    ]
    assert read(page(around(middle))).article.text.splitlines() == [LEAD, A, B, *kept, C, D]


def test_an_article_without_running_prose_is_kept():
    rows = [f"{place} vieta – bendrovė „Gija {place}“, pajamos {90 - place} mln. eurų" for place in range(1, 8)]
    html = page(f"<article>{H1}<ul>{''.join(f'<li>{row}</li>' for row in rows)}</ul></article>{teasers()}")
    assert read(html).article.text.splitlines() == rows


@pytest.mark.parametrize("row", ["<p>{}</p>", "{}<br>", "<table><tr><td><p>{}</p></td></tr></table>"])
def test_a_list_of_short_lines_may_end_the_article(row):
    rows = [f"{place} vieta – „Gija {place}“" for place in range(1, 6)]
    html = page(f"{H1}<div>{ALL}{''.join(map(row.format, rows))}</div>")
    assert read(html).article.text.splitlines() == [LEAD, *BODY, *rows]


def test_a_short_body_is_kept_after_a_longer_lead():
    html = page(
        f'<div>{H1}<h4 class="intro">{LEAD}</h4></div><div><div class="text">{p("Plėtra tęsis ir kitąmet.")}</div></div>'
    )
    assert read(html).article.text == f"{LEAD}\nPlėtra tęsis ir kitąmet."


def test_twice_encoded_and_decomposed_letters_are_mended_however_often_a_text_comes():
    html = page(ARTICLE.replace(A, normalize("NFD", A)).replace("„Užsakymų", "&amp;bdquo;Užsakymų"))
    assert [read(html).article.text for _ in range(5)] == [TEXT] * 5


VERSE = [f"Eilutė apie liną ir gintarą, {number}-oji be taško" for number in range(12)]


@pytest.mark.parametrize(
    ("content", "text"),
    [(f"<div>{p(*VERSE)}</div>", VERSE), (f'<div class="player-text">{p(LEAD, A, B)}</div>', [LEAD, A, B])],
)
def test_trafilatura_finds_the_text_that_our_rules_miss(content, text):
    found = read(page(f'{H1}{content}{teasers()}<div id="komentarai">{COMMENTS}</div>'))
    assert (found.article.text.splitlines(), found.route) == (text, Route.SECOND_OPINION)


def test_the_second_opinion_does_not_look_behind_a_paywall():
    found = read(page(f'{H1}{p(LEAD)}<div class="paywall">Tik prenumeratoriams</div><div>{p(*VERSE)}</div>'))
    assert (found.article.text, found.article.paywalled) == (LEAD, True)


def test_the_shown_title_wins_over_the_one_for_search_engines():
    html = page(ARTICLE.replace("</h1>", ' <a href="#k">(12)</a></h1>'), title="Nauja gamykla Utenoje")
    assert read(html).article.title == TITLE


def test_a_marked_heading_of_any_rank_wins_over_the_title_for_search_engines():
    html = page(
        f'<div><h4 class="entry-title">{TITLE}</h4>{ALL}</div>',
        head=DATED + json_ld(headline="Nauja gamykla"),
        title="Nauja gamykla",
    )
    assert read(html).article.title == TITLE


def test_without_a_heading_the_title_loses_the_sites_name():
    html = page(f"<div>{ALL}</div>", head=f'{DATED}<meta property="og:title" content="{TITLE} - Zinios.lt">')
    assert read(html).article.title == TITLE


def script(data, attributes='type="application/json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


RELATED = {"title": "Kita žinia", "content": p(*[OTHER] * 30)}
STORY = {"title": TITLE, "summary": LEAD, "publishedAt": "2026-03-10T07:30:00Z", "related": [RELATED]}
BLOCKS = [{"type": "paragraph", "data": {"text": text}} for text in BODY] + [{"type": "image", "text": OTHER}]
NUXT = [{"data": 1}, {"title": 2, "content": 3, "publishedAt": 4, "self": 1}, TITLE, ALL, "2026-03-10T07:30:00Z"]
EMBEDDED = {
    "json-ld": json_ld(articleBody=TEXT, datePublished="2026-03-10T09:30:00+02:00"),
    "next": script({"props": {"pageProps": {"top": RELATED, "article": STORY | {"content": p(*BODY)}}}}),
    "blocks": script(STORY | {"body": {"blocks": BLOCKS}}),
    "nuxt": script(NUXT),
    "variable": f"<script>var ads = {json.dumps(RELATED)}; window.state = {json.dumps(STORY | {'body': p(*BODY, '[[ge:1]]')})};</script>",
}


@pytest.mark.parametrize("kind", EMBEDDED)
@pytest.mark.parametrize("shown", ['<div id="app"></div>', H1 + p(LEAD) + teasers()], ids=["nothing", "lead"])
def test_a_body_that_is_only_in_the_pages_data_is_read(kind, shown):
    found = read(page(shown + EMBEDDED[kind], head=""))
    assert (found.article.title, found.article.text, found.article.published) == (TITLE, TEXT, PUBLISHED)
    assert found.route is Route.EMBEDDED


def test_a_shown_lead_is_kept_before_an_embedded_body():
    assert read(page(H1 + p(LEAD), head=DATED + json_ld(articleBody="\n".join(BODY)))).article.text == TEXT


def test_a_site_with_one_title_for_all_pages_still_has_headlines():
    html = page(
        f'<h1><a href="/">Utenos krašto žinios</a></h1><div><h2>{TITLE}</h2>{ALL}</div>', title="Utenos krašto žinios"
    )
    assert read(html).article.title == TITLE


def test_a_page_without_a_body_tag_is_read():
    assert read(f"{DATED}<title>{TITLE}</title>{ARTICLE}").article.text == TEXT


def test_a_selector_overrules_the_structure():
    html = page(
        f'{H1}<div id="x">{ALL}<p class="y">{COMMENT}</p></div><div class="text">{p(OTHER * 9, OTHER * 8)}</div>'
    )
    found = read(html, selectors=Selectors(body="#x", junk=".y"))
    assert (found.article.text, found.route, found.fallback) == (TEXT, Route.SELECTOR, False)


@pytest.mark.parametrize("selector", [".gone", "article + div p"])
def test_after_a_redesign_the_generic_path_takes_over_and_says_so(selector):
    found = read(page(f"{ARTICLE}<div>{teasers()}</div>"), selectors=Selectors(body=selector))
    assert (found.article.text, found.route, found.fallback) == (TEXT, Route.GENERIC, True)
