"""The companies and articles here are invented."""

import json
from dataclasses import replace
from datetime import datetime

import pytest

from atgarsis.operations.article_import import read_articles, store_articles
from scoring.companies.editing import save_company
from scoring.companies.importing import import_companies
from scoring.language.tables import Upload
from scoring.pipeline.ingest import SaveOutcome, ingest_articles
from store.errors import UserError
from store.news import articles, companies
from store.records import VILNIUS, Company

NOW = datetime(2026, 6, 1, tzinfo=VILNIUS)


def upload(text):
    return Upload("įmonės.csv", text.encode("cp1257"))


def stored(conn):
    ids = [id_ for (id_,) in conn.execute("SELECT id FROM articles ORDER BY id")]
    return sorted(articles.by_ids(conn, ids).values(), key=lambda each: each.id)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "lentelė.csv"


def import_articles(conn, file):
    return store_articles(conn, read_articles(file, {}, "lt").articles, NOW, lambda count: None)


def test_companies_from_lithuanian_excel_import_once(cli, conn, database_url, file):
    text = "Pavadinimas;Kiti pavadinimai;Grupė\r\nAB „Zentra“;Žentra | ZNT;Ryšiai\r\nzentra;;Prekyba\r\n"
    file.write_bytes(text.encode("cp1257"))
    for outcome in ("1 new, 0 revised, 0 unchanged", "0 new, 0 revised, 1 unchanged"):
        assert cli("import", "companies", file, DATABASE_URL=database_url).stdout == f"Companies: {outcome}.\n"
    [company] = companies.every(conn)
    assert company == Company("AB „Zentra“", ("Žentra", "ZNT"), groups=("Ryšiai", "Prekyba"), id=company.id)


def test_importing_a_company_again_keeps_the_analysts_work(conn):
    edited = save_company(conn, Company("Zentra", ("ZNT",), ("ryšys",), ("krepšinis",), ("Ryšiai",), archived=True))
    assert import_companies(conn, upload("name;aliases;group\nUAB ZENTRA;znt|Zen;\n")) == {SaveOutcome.REVISED: 1}
    assert companies.every(conn) == [replace(edited, aliases=("ZNT", "Zen"))]


def test_bad_companies_refuse_the_file(conn):
    with pytest.raises(UserError, match=r"row 3: the name is missing.\n  row 5: .*no letters or digits"):
        import_companies(conn, upload("name;group\nZentra;x\n;x\n\n???;x\n"))
    assert companies.every(conn) == []


def test_articles_import_once_and_the_last_row_for_an_address_stands(cli, conn, database_url, file):
    file.write_text(
        "Nuoroda;Data;Laikas;Antraštė;Tekstas\n"
        "https://www.example.lt/a?utm_source=x;2026-03-05;;Sena;Senas tekstas.\n"
        'www.example.lt/b;2026.07.01;14:30;;"Pirma.\nAntra; ilgesnė."\n'
        "http://example.lt/a/;2026 m. kovo 5 d. 9:15;;Nauja;Naujas tekstas.\n",
        encoding="utf-16",
    )
    first = cli("import", "articles", file, DATABASE_URL=database_url)
    assert first.stdout == "Articles: 2 new, 0 revised, 0 unchanged.\n"
    assert "Row 4 has the same address as row 2" in first.stderr
    before = stored(conn)
    assert [(a.portal, a.published, a.title, a.text) for a in (each.article for each in before)] == [
        ("example.lt", datetime(2026, 3, 5, 9, 15, tzinfo=VILNIUS), "Nauja", "Naujas tekstas."),
        ("example.lt", datetime(2026, 7, 1, 14, 30, tzinfo=VILNIUS), "", "Pirma.\nAntra; ilgesnė."),
    ]
    assert import_articles(conn, file) == {SaveOutcome.UNCHANGED: 2}
    assert stored(conn) == before


def test_bad_articles_refuse_the_file(cli, conn, database_url, file):
    good = {"url": "https://example.lt/a", "published": "2026-03-05", "text": "Lijo."}
    lines = [good, good | {"url": "nuoroda"}, good | {"published": "03/05/2026"}, good | {"text": None}]
    file.write_text("\n".join(map(json.dumps, lines)))
    done = cli("import", "articles", file, DATABASE_URL=database_url, check=False)
    assert done.returncode == 1
    for fault in (
        "row 2: 'nuoroda' is not a web address",
        "row 3: '03/05/2026' is ambig",
        "row 4: the text is missing",
    ):
        assert fault in done.stderr
    assert stored(conn) == []


def test_an_import_keeps_what_the_crawler_knew(conn, file):
    file.write_text("url,published,text\nhttps://example.lt/a,2026-03-05,Lijo. Paskui snigo.\n")
    [given] = read_articles(file, {}, "lt").articles
    noon = given.published.replace(hour=12)
    crawled = replace(given, published=noon, title="Orai", text="Lijo.", author="Redakcija", sponsored=True)
    ingest_articles(conn, [replace(crawled, paywalled=True)], NOW)
    assert import_articles(conn, file) == {SaveOutcome.REVISED: 1}
    assert [each.article for each in stored(conn)] == [replace(crawled, text=given.text)]
    assert import_articles(conn, file) == {SaveOutcome.UNCHANGED: 1}


def test_an_excerpt_does_not_replace_a_crawled_text_but_does_an_imported_one(conn, file):
    rows = "url,published,text\nhttps://example.lt/a,2026-03-05,{0}\nhttps://example.lt/b,2026-03-05,{0}\n"
    file.write_text(rows.format("Lijo. Paskui snigo."))
    import_articles(conn, file)
    crawled = stored(conn)[0].article
    conn.execute(
        "INSERT INTO frontier (number, priority, state, portal, key, url) VALUES (1, 0, 'stored', %s, %s, %s)",
        [crawled.portal, crawled.key, crawled.url],
    )
    file.write_text(rows.format("Lijo."))
    assert import_articles(conn, file) == {SaveOutcome.UNCHANGED: 1, SaveOutcome.REVISED: 1}
    assert [each.article.text for each in stored(conn)] == ["Lijo. Paskui snigo.", "Lijo."]


def test_a_title_repeated_above_the_text_is_stored_once(conn, file):
    rows = 'https://example.lt/a,2026-03-05,Orai,"Orai\r\n\r\nLijo."\nhttps://example.lt/b,2026-03-05,Orai,Orai\n'
    file.write_text(f"url,published,title,text\n{rows}")
    import_articles(conn, file)
    assert [each.article.text for each in stored(conn)] == ["Lijo.", "Orai"]
    assert import_articles(conn, file) == {SaveOutcome.UNCHANGED: 2}
