"""Invented articles in the markup that common publishing systems put around them."""

# Each invented page reads best on one line.
# ruff: noqa: E501
import pytest

from tests.crawler.extraction.pages import BODY, DATED, LEAD, OTHER, PUBLISHED, TITLE, p, read, teasers

COMMENT = "Visa tai yra melas, aš ten dirbau trejus metus ir atlyginimo laiku negavau nė karto. " * 3
ABOUT = (
    "Utenos krašto laikraštis leidžiamas nuo 1946 metų, o jo redakcija skaitytojų laukia kiekvieną darbo dieną. " * 2
)
LINKS = "".join(
    f'<li><a href="/k{n}">„Žalioji varna“ sulaukė jau {n} baudų iš eilės</a> <span class="post-date">2026-03-1{n}</span></li>'
    for n in range(1, 9)
)
MENU = '<ul><li><a href="/">Pradžia</a></li><li><a href="/v">Verslas</a></li><li><a href="/s">Sportas</a></li></ul>'
SITE = "Utenos krašto žinios"
NAMED = f"<title>{TITLE} – {SITE}</title>"
OPEN_GRAPH = f'{NAMED}<meta property="og:type" content="article"><meta property="og:title" content="{TITLE}">'
SIDEBAR = f'<div id="secondary" class="widget-area"><div class="widget"><h3>Apie mus</h3><div class="textwidget">{p(ABOUT)}</div></div><ul>{LINKS}</ul></div>'
COMMENTS = f'<div id="comments"><h3>2 komentarai</h3><ol><li class="comment"><article><time datetime="2026-03-12T10:00">2026-03-12</time><div>{p(COMMENT)}</div></article></li></ol><p>El. pašto adresas nebus skelbiamas. Būtini laukeliai pažymėti.</p></div>'

THEMES = {
    "wordpress, default": (NAMED, f'<header><h1 class="site-title"><a href="/">{SITE}</a></h1></header><main><article class="post tag-reklama"><header class="entry-header"><h1 class="entry-title">{TITLE}</h1></header><div class="entry-content">@TEXT<div class="sharedaddy"><h3>Dalintis:</h3></div></div><footer class="entry-footer"><span class="posted-on"><a href="/x"><time class="entry-date published" datetime="2026-03-10T09:30:00+02:00">2026-03-10</time><time class="updated" datetime="2026-03-15T09:30:00+02:00">2026-03-15</time></a></span></footer></article>{COMMENTS}</main>{SIDEBAR}'),
    "wordpress, linked title": (NAMED, f'<div id="header"><h1>{SITE}</h1>{MENU}</div><div id="content"><div class="post"><h2><a href="/verslas/gintaro-gija-atidare-gamykla" rel="bookmark">{TITLE}</a></h2><small>kovo 10th, 2026 | admin</small><div class="entry">@TEXT<p class="postmetadata alt"><small>Šis įrašas paskelbtas kategorijoje <a href="/v">Verslas</a>. Galite sekti atsakymus per RSS srautą.</small></p></div></div>{COMMENTS}</div>{SIDEBAR}'),
    "wordpress, magazine": (OPEN_GRAPH, f'<div class="td-header-wrap"><div class="td_data_time">Penktadienis, 20 kovo, 2026</div><h1 class="td-logo"><a href="/"><span>{SITE}</span></a></h1></div><article class="post"><div class="td-post-header"><header class="td-post-title"><h1 class="entry-title">{TITLE}</h1><div class="td-module-meta-info"><span class="td-post-date"><time class="entry-date updated td-module-date" datetime="2026-03-10T09:30:00+02:00">10 kovo, 2026</time></span><div class="td-post-views">512</div></div></header></div><div class="td-post-content"><div class="td-post-featured-image"><figure><img src="a.jpg"><figcaption>{OTHER}</figcaption></figure></div>@TEXT</div><footer><div class="td-post-next-prev"><span>Ankstesnis straipsnis</span><a href="/k">{OTHER}</a></div></footer></article>{teasers()}{SIDEBAR}'),
    "wordpress, page builder": (OPEN_GRAPH + DATED, f'<div class="elementor-location-single"><section class="elementor-section"><div class="elementor-widget-wrap"><div class="elementor-element elementor-widget elementor-widget-heading"><div class="elementor-widget-container"><h2 class="elementor-heading-title">{TITLE}</h2></div></div></div></section><section class="elementor-section"><div class="elementor-column"><div class="elementor-element elementor-widget elementor-widget-theme-post-content"><div class="elementor-widget-container">@TEXT</div></div></div><div class="elementor-column"><div class="elementor-widget elementor-widget-text-editor"><div class="elementor-widget-container">{p(ABOUT)}</div></div>{teasers(4, "article")}</div></section></div>'),
    "wordpress, sticky columns": (OPEN_GRAPH + DATED, f'<div class="jeg_featured"><h1 class="jeg_post_title">{TITLE}</h1></div><div class="content-sidebar-wrap right-sidebar"><div class="main"><div class="theiaStickySidebar"><div class="entry-content with-share"><div class="content-inner">@TEXT</div></div></div></div>{SIDEBAR}</div><div class="bottom">{p(ABOUT)}</div>'),
    "wordpress, banner title": (NAMED, f'<div class="page-header"><h1>Naujienos</h1></div><div class="single"><h3 class="post-title">{TITLE}</h3><div class="post-meta"><span class="day">10</span> <span class="month">Kov</span> <span class="year">2026</span></div><div class="post-content">@TEXT<div class="yarpp"><h3>Taip pat skaitykite:</h3><ol>{LINKS}</ol></div></div></div>{SIDEBAR}'),
    "blogger": (f"<title>{SITE}: {TITLE}</title>", f'<h1 class="title"><a href="/">{SITE}</a></h1><div class="widget Blog"><h2 class="date-header"><span>2026 m. kovo 10 d., antradienis</span></h2><div class="post hentry"><h3 class="post-title entry-title">{TITLE}</h3><div class="post-body entry-content">@BREAKS</div><div class="post-footer">Paskelbė Redakcija</div></div></div>{SIDEBAR}'),
    "joomla 3": (f"<title>{TITLE}</title>", f'{MENU}<div class="item-page" itemscope><div class="page-header"><h1>Verslo naujienos</h1></div><div class="page-header"><h2 itemprop="name"><a href="/x">{TITLE}</a></h2></div><dl class="article-info muted"><dt>Išsami informacija</dt><dd class="category-name">Kategorija: <a href="/v">Verslas</a></dd><dd class="published">Paskelbta: 2026 kovo 10</dd><dd class="hits">Peržiūros: 2019</dd></dl><div itemprop="articleBody">@TEXT</div><ul class="pager"><li><a href="/k">Kitas</a></li></ul></div><div class="moduletable"><ul>{LINKS}</ul></div>'),
    "joomla 1.5": (f"<title>{TITLE}</title>", f'<table><tr><td class="left">{MENU}<ul>{LINKS}</ul></td><td><table class="contentpaneopen"><tr><td class="contentheading">{TITLE}</td><td class="buttonheading"><a href="/p"><img src="p.png"></a></td></tr></table><table class="contentpaneopen"><tr><td><span class="small">Parašė Administrator</span></td></tr><tr><td class="createdate">Antradienis, 10 Kovas 2026 09:30</td></tr><tr><td>@TEXT</td></tr><tr><td class="modifydate">Atnaujinta Sekmadienis, 15 Kovas 2026 11:00</td></tr></table></td><td>{p(ABOUT)}</td></tr></table>'),
    "joomla k2": (OPEN_GRAPH, f'<div id="k2Container" class="itemView"><div class="itemHeader"><span class="itemDateCreated">Antradienis, 10 kovo 2026 09:30</span><h2 class="itemTitle">{TITLE}</h2></div><div class="itemToolbar"><ul><li>šrifto dydis</li><li><a href="/p">Spausdinti</a></li></ul></div><div class="itemRatingBlock"><span>Įvertinkite šį įrašą</span></div><div class="itemBody"><div class="itemIntroText">@FIRST</div><div class="itemFullText">@REST</div><div class="itemContentFooter"><span class="itemHits">Skaityta 512 kartų</span></div></div><div class="itemAuthorLatest"><h3>Naujausi autoriaus įrašai</h3><ul>{LINKS}</ul></div></div>'),
    "drupal 7": (f"<title>{TITLE} | {SITE}</title>", f'<h1 id="site-name"><a href="/">{SITE}</a></h1><h1 id="page-title">{TITLE}</h1><div class="region region-content"><div class="node node-article node-promoted"><div class="submitted"><span property="dc:date dc:created" content="2026-03-10T09:30:00+02:00">Pateikė redakcija, An, 03/10/2026 - 09:30</span></div><div class="content"><div class="field field-name-body field-type-text-with-summary field-label-hidden"><div class="field-items"><div class="field-item even">@TEXT</div></div></div></div>{COMMENTS}</div></div><div class="region-sidebar-first"><ul>{LINKS}</ul></div>'),
    "drupal 9": (OPEN_GRAPH, f'<div class="block-page-title-block"><h1><span class="field field--name-title">{TITLE}</span></h1></div><article class="node node--promoted node--view-mode-full"><footer class="node__meta"><div class="node__submitted"><span class="field--name-created">2026-03-10 09:30</span></div></footer><div class="node__content"><div class="text-formatted field field--name-body field--type-text-with-summary">@TEXT</div></div></article><aside><ul>{LINKS}</ul></aside>'),
    "tables, one title for all pages": (f"<title>{SITE}</title>", f'<table><tr><td colspan="3">Šiandien 2026 m. kovo 20 d.</td></tr><tr><td>{MENU}</td><td><font size="4"><b>{TITLE}</b></font><br><font size="1">2026.03.10</font><br><br><img src="a.jpg" align="left">@BREAKS<br><br><a href="/">Atgal</a></td><td><ul>{LINKS}</ul></td></tr></table>'),
    "home-made, title in a box": (f"<title>{SITE} - Naujienos</title>", f'<div id="left"><ul>{LINKS}</ul></div><div id="center"><div class="news_title">{TITLE}</div><div class="news_date">2026 03 10</div><div class="news_text">@TEXT</div></div><div id="right">{teasers(3)}</div>'),
    "home-made, title in the site's": (f"<title>{SITE} :: Naujienos :: Verslas :: {TITLE} :: laikraštis internete, skelbimai ir orai</title>", f'<h1>{SITE}</h1><div id="center"><h2>{TITLE}</h2><div>@TEXT</div><div class="info">Įkelta: 2026-03-10</div></div><ul>{LINKS}</ul>'),
    "home-made, date in the heading": (NAMED, f'<div id="center"><h1>{TITLE} <span class="date">2026-03-10</span></h1>@TEXT<div>Kitos naujienos</div><ul>{LINKS}</ul></div>'),
    "home-made, date after the tags": (NAMED, f'<div id="center"><h1>{TITLE}</h1><div>@TEXT</div><ul class="tags">{"<li><a href=/z>linas</a></li>" * 14}</ul><div class="date">2026-03-10</div></div><ul>{LINKS}</ul>'),
    "long gallery before the text": (OPEN_GRAPH + DATED, f'<h1>{TITLE}</h1><div class="fotorama">{"".join(f"<div><img src=a.jpg><span>Gamyklos atidarymo Utenoje akimirka, {n} iš 90.</span></div>" for n in range(90))}</div><div>@TEXT</div><div>{p(ABOUT)}</div>{teasers()}'),
    "links before the text": (OPEN_GRAPH + DATED, f'<h1>{TITLE}</h1><div class="row"><div class="left"><ul>{LINKS * 2}</ul></div><div class="article-text">@TEXT</div></div>'),
}  # fmt: skip
TEXTS = {"flash": [LEAD], "short": [LEAD, BODY[0]], "usual": [LEAD, *BODY]}
# Beside longer prose in an unnamed box, nothing tells a lone sentence from a lead or a teaser.
NO_FLASH = ("wordpress, page builder", "joomla 1.5", "long gallery before the text", "links before the text")
CASES = [(theme, size) for theme in THEMES for size in TEXTS if size != "flash" or theme not in NO_FLASH]


@pytest.mark.parametrize(("theme", "size"), CASES)
def test_title_date_and_text_are_found(theme, size):
    (head, body), text = THEMES[theme], TEXTS[size]
    for mark, html in {
        "TEXT": p(*text),
        "BREAKS": "<br><br>".join(text),
        "FIRST": p(text[0]),
        "REST": p(*text[1:]),
    }.items():
        body = body.replace(f"@{mark}", html)
    found = read(f"<html><head>{head}</head><body>{body}</body></html>")
    assert hasattr(found, "article"), found
    article = found.article
    assert (article.title, article.published.date(), article.text.splitlines()) == (TITLE, PUBLISHED.date(), text)
