# Each invented page reads best on one line.
# ruff: noqa: E501
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.extraction import Extracted, Skipped, SkipReason
from crawler.portals.definition import Markers
from tests.crawler.extraction.pages import (
    ARTICLE,
    BODY,
    DATED,
    H1,
    LEAD,
    OTHER,
    TEXT,
    TITLE,
    URL,
    json_ld,
    p,
    page,
    read,
    teasers,
)

AS_ARTICLE = DATED + '<meta property="og:type" content="article">'
ENGLISH = "The textile company opened its second factory on Tuesday, and it says that this was its largest investment."
LATVIAN = (
    "Tekstila uzņēmums otrdien atklāja savu otro rūpnīcu, kurā strādās vairāk nekā simts cilvēku, paziņoja vadītāja."
)
POLISH = "Spółka włókiennicza otworzyła we wtorek swoją drugą fabrykę, w której będzie pracować ponad sto osób."
RUSSIAN = "Текстильная компания во вторник открыла вторую фабрику, где будут работать более ста человек."
CONSENT = "Mes ir mūsų partneriai naudojame slapukus. Spausdami „Sutinku“ jūs sutinkate su privatumo politika."


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        (page(f"<h1>Verslas</h1>{teasers(tag='article')}", title="Verslas"), SkipReason.LISTING),
        (page(f"<h1>Verslas</h1>{p(OTHER)}{teasers()}", head=AS_ARTICLE, title="Verslas"), SkipReason.LISTING),
        (page(teasers(summary=OTHER * 9), head=AS_ARTICLE, title="Naujienos"), SkipReason.LISTING),
        (page(f"<h1>Puslapis nerastas</h1>{p(OTHER)}{teasers()}", title="Klaida"), SkipReason.SOFT_404),
        (
            page(f"<h1>Atsiprašome</h1>{p('Deja, jūsų ieškomas straipsnis nerastas arba buvo pašalintas.')}"),
            SkipReason.SOFT_404,
        ),
        (page(f"<h1>Jūsų privatumas</h1>{p(CONSENT)}"), SkipReason.CONSENT_WALL),
        (
            page(f'<div class="consent">{p(CONSENT)}</div>', head=json_ld(datePublished="2026-03-10")),
            SkipReason.CONSENT_WALL,
        ),
        (page(p("Checking your browser before you continue."), title="Just a moment..."), SkipReason.BOT_BLOCK),
        *((page(H1 + p(text)), SkipReason.OTHER_LANGUAGE) for text in (ENGLISH, LATVIAN, POLISH, RUSSIAN)),
        (page(H1 + "<video></video>" + teasers(), head=json_ld()), SkipReason.NO_TEXT),
        ("", SkipReason.NO_TEXT),
        ("<div>" * 5000 + ARTICLE, SkipReason.TOO_LARGE),
    ],
    ids=lambda value: value if isinstance(value, SkipReason) else "",
)
def test_what_is_no_article_is_skipped_with_its_reason(html, reason):
    assert read(html, listed_at=None) == Skipped(reason)


def test_an_oversized_page_and_an_excluded_section_are_refused():
    assert read(page() + " " * 10_000_000) == Skipped(SkipReason.TOO_LARGE)
    assert read(page(), excluded_sections=("verslas",)) == Skipped(SkipReason.EXCLUDED)


def test_only_what_cannot_change_is_skipped_for_good():
    assert SkipReason.OTHER_LANGUAGE.final
    assert not any(reason.final for reason in (SkipReason.CONSENT_WALL, SkipReason.NO_DATE, SkipReason.BOT_BLOCK))


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "Bauda už slapukus",
            "Inspekcija nubaudė bendrovę, nes ši slapukus įrašydavo be sutikimo ir pažeidė privatumą.",
        ),
        ("404 darbuotojai neteks darbo", OTHER),
        ("Dingęs įrašas nerastas ir po metų, sako prokurorai", OTHER),
        (
            "Reklama brangsta",
            "Reklama brangsta, rašoma pranešime spaudai, o partnerio turinys sudaro vis didesnę dalį.",
        ),
    ],
)
def test_news_about_such_things_is_news(title, text):
    article = read(page(f"<article><h1>{title}</h1>{p(text)}</article>", title=title)).article
    assert (article.text, article.sponsored, article.press_release) == (text, False, False)


STUB = f"<article>{H1}<div>{p(LEAD, BODY[0])}{{}}</div></article>"


@pytest.mark.parametrize(
    ("wall", "head"),
    [
        ("", json_ld(hasPart={"isAccessibleForFree": "False"}, articleBody=TEXT * 3)),
        ("", json_ld(isAccessibleForFree=False)),
        (f'<div class="paywall">{p("Pirmas mėnuo kainuoja tik vieną eurą, atšaukti galima bet kada.")}</div>', ""),
        (p("Šį straipsnį gali skaityti tik prenumeratoriai.", "Pirmas mėnuo kainuoja tik vieną eurą."), ""),
        (p("Norėdami skaityti toliau, prisijunkite."), json_ld(articleBody=TEXT * 3)),
        ('<div><h3>Tapkite prenumeratoriumi</h3><a href="/p">Prenumeruoti</a></div>', ""),
    ],
)
def test_a_stub_is_flagged_and_only_its_free_part_is_kept(wall, head):
    article = read(page(STUB.format(wall), head=DATED + head)).article
    assert (article.paywalled, article.text) == (True, f"{LEAD}\n{BODY[0]}")


@pytest.mark.parametrize(
    "extra",
    [
        '<style>.paywall {}</style><div class="paywall"></div>',
        '<div class="paywall" hidden>Tik prenumeratoriams</div>',
        '<div><h3><a href="/k">Kita žinia apie prekybos tinklą</a></h3><span class="locked">Tik prenumeratoriams</span></div>',
        '<div class="newsletter">Prenumeruokite naujienlaiškį</div>',
    ],
)
def test_a_free_article_is_not_flagged(extra):
    assert not read(page(ARTICLE + extra)).article.paywalled


@pytest.mark.parametrize(
    ("html", "flags"),
    [
        (page(ARTICLE.replace(H1, f"<span>Partnerio turinys</span>{H1}")), (True, False)),
        (page(ARTICLE.replace(H1, f'{H1}<div class="promo-label">RĖMĖJO TURINYS</div>')), (True, False)),
        (page(ARTICLE.replace(H1, f'{H1}<div class="author">Reklama</div>')), (True, False)),
        (page(ARTICLE.replace("</article>", "<p>Užs. Nr. 412</p></article>")), (True, False)),
        (page(head=DATED + json_ld(author={"name": "Pranešimas žiniasklaidai"})), (False, True)),
        (page(ARTICLE.replace(H1, f"{H1}<div>2026-03-10 | Pranešimas spaudai</div>")), (False, True)),
        (page(ARTICLE.replace(H1, f"{H1}<div>REKLAMA</div>")), (False, False)),
        (page(ARTICLE + teasers().replace("<i>2026-03-19</i>", "<div>Partnerio turinys</div>")), (False, False)),
    ],
    ids=range(8),
)
def test_paid_content_and_press_releases_are_flagged(html, flags):
    article = read(html).article
    assert (article.sponsored, article.press_release, article.text) == (*flags, TEXT)


def test_a_portals_own_markers_and_sections_flag_paid_content():
    labelled = page(ARTICLE.replace(H1, f"{H1}<div>Verslo balsas</div>"))
    assert read(labelled, markers=Markers(sponsored=("Verslo balsas",))).article.sponsored
    assert read(page(), sponsored_sections=("/verslas/",)).article.sponsored
    assert not read(labelled).article.sponsored


def test_author_and_section_are_read():
    article = read(page(head=DATED + json_ld(author=[{"name": "A. Vardenė"}, "BNS"], articleSection="Pramonė"))).article
    assert (article.title, article.author, article.section) == (TITLE, "A. Vardenė, BNS", "Pramonė")


@pytest.mark.parametrize(
    ("canonical", "url"),
    [
        ("/pramone/nauja-gamykla-utenoje", "https://www.zinios.example/pramone/nauja-gamykla-utenoje"),
        ("https://kitas.example/verslas/gintaro-gija-atidare", URL),
        ("https://zinios.example/", URL),
        ("/verslas/", URL),
        ("/straipsnis.php", URL),
        ("javascript:alert(1)", URL),
        ("http://[broken", URL),
    ],
)
def test_the_canonical_link_is_followed_unless_it_is_clearly_wrong(canonical, url):
    html = page(head=f'{DATED}<link rel="canonical" href="{canonical}">')
    assert read(html, url=f"{URL}?utm_source=rss#top").article.url == url


def test_a_canonical_link_to_another_articles_id_is_ignored():
    html = page(head=f'{DATED}<link rel="canonical" href="/verslas/kita-zinia-7654321">')
    assert read(html, url=f"{URL}-7654322").article.key == "zinios.example#7654322"


PIECES = [
    H1,
    p(LEAD),
    DATED,
    teasers(1),
    "<div>",
    "</div>",
    "<a href=x>",
    "<td>",
    "<br>",
    "<h1>",
    "\0",
    "\ud800",
    "<time>",
    "<blockquote>",
    json_ld(author=5, articleBody=[{}], datePublished=[]),
    "<script>[[0]]</script>",
    p("Komentarai"),
    p("2026-13-45"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25))
def test_any_page_gives_an_outcome(pieces):
    assert isinstance(read("".join(pieces)), Extracted | Skipped)
