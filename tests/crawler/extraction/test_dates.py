from datetime import datetime

import pytest

from crawler.extraction import Skipped, SkipReason
from store.records import VILNIUS
from tests.crawler.extraction.pages import ARTICLE, BODY, H1, NOW, PUBLISHED, json_ld, p, page, read, teasers


def with_byline(byline):
    return f"<article>{H1}<div>{byline}</div><div>{p(*BODY)}</div></article>"


@pytest.mark.parametrize(
    "byline",
    [
        "2026-03-10 09:30",
        "Vardenė Pavardenė | 2026.03.10, 9:30",
        "2026 03 10 / 09:30",
        "2026 m. kovo 10 d. 09:30",
        "Publikuota: 2026 kovo 10d. 09:30, atnaujinta: 2026 kovo 12d. 11:00",
        "Atnaujinta: 2026-03-12 11:00 Paskelbta: 2026-03-10 09:30",
        "<div>Atnaujinta</div><div>2026-03-12</div><div>2026-03-10</div><div>09:30</div>",
        "10.03.2026 09:30",
        "10 kovo, 2026 09:30",
        "Kov 10, 2026 09:30",
        '<time datetime="2026-03-10T07:30:00Z">prieš 10 dienų</time>',
        '<time datetime="2026-03-10T07:30:00Z"></time>',
        '<span itemprop="datePublished" content="2026-03-10T09:30">antradienį</span>',
        '<abbr class="published" title="2026-03-10T09:30:00+02:00">antradienį</abbr>',
        '<time class="updated" datetime="2026-03-12">vakar</time> <time datetime="2026-03-10 09:30">seniau</time>',
    ],
)
def test_the_time_under_the_headline_is_read_as_vilnius_time(byline):
    assert read(page(with_byline(byline), head="")).article.published == PUBLISHED


@pytest.mark.parametrize(
    "head",
    [
        json_ld(datePublished="2026-03-10T09:30:00", dateModified="2026-03-15T10:00:00"),
        json_ld(datePublished="Tue, 10 Mar 2026 07:30:00 GMT"),
        json_ld(datePublished="2026-03-10T09:30:00+0200")
        + '<meta property="article:published_time" content="2031-01-01">',
        '<script type="application/ld+json">{broken</script><meta name="pubdate" content="1773127800">',
    ],
)
def test_the_declared_time_is_the_published_one(head):
    assert read(page(head=head)).article.published == PUBLISHED


@pytest.mark.parametrize(
    ("content", "head"),
    [
        (ARTICLE, '<script>var datePublished = "2026-03-01";</script>'),
        (ARTICLE, json_ld(datePublished="2031-01-01", dateModified="2026-03-15")),
        (ARTICLE, json_ld(datePublished="1970-01-01T00:00:00Z")),
        (ARTICLE, json_ld(datePublished="9999-12-31T23:59:59-12:00")),
        ("<div>2026 m. kovo 20 d., penktadienis</div>" + ARTICLE, ""),
        (teasers() + ARTICLE + teasers(), ""),
        (ARTICLE + '<article><time itemprop="datePublished" datetime="2026-03-01">seniai</time></article>', ""),
        (with_byline("Atnaujinta 2026-03-12 11:00"), ""),
        (with_byline('<figure><img src="a.jpg"><figcaption>Statybos 2025-05-05</figcaption></figure>'), ""),
        (f"<article>{H1}{p('Sutartis pasirašyta 2025 m. gegužės 5 d. Utenoje.', *BODY)}</article>", ""),
        (f"<div>{H1}{p(*BODY)}<h3>Komentarai</h3><div>Jonas, 2026-03-18 10:00</div></div>", ""),
    ],
)
def test_an_article_with_no_trustworthy_date_is_set_aside(content, head):
    assert read(page(content, head=head)) == Skipped(SkipReason.NO_DATE)


def test_a_feeds_time_or_the_address_dates_a_page_that_does_not_say():
    assert read(page(head=""), listed_at=PUBLISHED).article.published == PUBLISHED
    dated = read(page(head=""), url="https://zinios.example/2026/03/10/gamykla")
    assert dated.article.published == datetime(2026, 3, 10, tzinfo=VILNIUS)


def test_a_feed_gives_the_hour_but_does_not_move_the_day():
    html = page(with_byline("2026-03-10"), head="")
    assert read(html, listed_at=PUBLISHED).article.published == PUBLISHED
    assert read(html, listed_at=NOW).article.published == datetime(2026, 3, 10, tzinfo=VILNIUS)


def test_a_dateline_among_the_paragraphs_dates_the_article():
    html = page(f"<div>{H1}{p('2026 m. kovo 10 d. 09:30 val.', *BODY)}</div>", head="")
    assert read(html).article.published == PUBLISHED


def test_todays_date_in_the_articles_own_box_is_believed():
    html = page(f"<article><div>2026-03-20</div>{H1}{p(*BODY)}</article>", head="")
    assert read(html).article.published.date() == NOW.date()


@pytest.mark.parametrize("shown", ["2026-03-10 23:30", "2026 m. kovo mėn. 10 d."])
def test_vilnius_time_that_is_called_utc_stays_on_its_day(shown):
    head = '<meta property="article:published_time" content="2026-03-10T23:30:00Z">'
    article = read(page(ARTICLE.replace(H1, f"{H1}<div>{shown}</div>"), head=head)).article
    assert article.published == PUBLISHED.replace(hour=23)
