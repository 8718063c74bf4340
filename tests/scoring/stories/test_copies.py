"""The companies are invented."""

import json
from itertools import combinations

import pytest

from scoring.stories.copies import Wording, are_copies

TITLE = "„Gintaro gija“ atidarė gamyklą"
SENTENCES = [
    "Tekstilės bendrovė „Gintaro gija“ antradienį Utenoje atidarė antrąją gamyklą, kuri kainavo 14,2 mln. eurų.",
    "Naujajame ceche dirbs 120 žmonių, o didžioji dalis audinių keliaus į Skandinaviją, BNS sakė įmonės vadovė.",
    "Tačiau užsakymų bendrovė turi pusantrų metų į priekį, todėl plėtros atidėlioti nebegalėjo.",
    "Pernai jos pajamos augo penktadaliu, o visas grynasis pelnas buvo skirtas statyboms ir naujoms staklėms.",
    "Savivaldybė žada iki rudens nutiesti prie gamyklos naują gatvę ir pakeisti autobusų tvarkaraščius.",
]
TEXT = " ".join(SENTENCES)
BACKGROUND = " ".join(f"Taisyklių {n} punktas numato, kad {n + 3} dalis taikoma be išimčių." for n in range(300))


def same(one, other):
    one, other = Wording(*one, "lt"), Wording(*other, "lt")
    assert are_copies(one, other) == are_copies(other, one)
    return bool(one.bands() & other.bands()) and are_copies(one, other)


@pytest.mark.parametrize(
    "copy",
    [
        TEXT,
        TEXT.replace("„", '"').replace("“", '"'),
        TEXT.replace("„", "").replace("“", ""),
        TEXT.replace("BNS", "Eltai")
        .replace("Tačiau", "Vis dėlto")
        .replace("žada", "ketina")
        .replace("Pernai", "Užpernai"),
        TEXT.replace("14,2", "14"),
        TEXT[:260] + "...",
        " ".join(SENTENCES[1:]),
        " ".join(reversed(SENTENCES)),
        f"Uteniškiams – gera žinia. {TEXT} Konkurentė „Lino banga“ Panevėžyje turi 300 darbuotojų.",
    ],
    ids=range(9),
)
def test_an_edited_and_retitled_copy_is_the_same_story(copy):
    assert same((TITLE, TEXT), ("Utenoje – 120 naujų darbo vietų", copy))


@pytest.mark.parametrize("rest", ["", f" {BACKGROUND}"], ids=["short", "long"])
@pytest.mark.parametrize(
    ("notice", "names"),
    [
        ("Bendrovė „{}“ akcininkams išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Gintaro gija", "Gintaro banga")),
        ("Bendrovė „{}“ akcininkams išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Gija", "Gija plius")),
        ("{} akcininkams šiemet išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Banga", "Varna")),
        ("{} akcininkams šiemet išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Utenos baldai", "Utenos stiklas")),
        ("{} akcininkams šiemet išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Linteksa", "Medvitra grupė")),
        ("Bendrovė {} išmokės 2 mln. eurų dividendų, pranešė įmonė.", ("Medvitra gamyba", "Medvitra grupė")),
        ("Vilniaus biržai pranešta, kad AB {} akcininkams išmokės 2 mln. eurų.", ("Linteksa", "Medvitra")),
        ("Bendrovė „{}“ išmokės dividendų, o „Gija“ ir „Varna“ priklauso vienai grupei.", ("Gija", "Varna")),
    ],
)
def test_two_companies_notices_in_one_wording_are_two_stories(notice, names, rest):
    assert not same(*((f"{name} išmokės dividendų", notice.format(name) + rest) for name in names))


def test_a_name_that_only_the_titles_give_counts_in_any_case():
    text = " ".join(SENTENCES[2:])
    assert same(("Apie „Varną“ ir „Pirkuvį“", text), ("Po „Varnos“ ir „Pirkuvio“ dvikovos", text))
    assert not same(("„Varna“ statys gamyklą", text), ("„Pirkuvis“ statys gamyklą", text))


def test_other_figures_in_one_wording_are_other_news():
    assert not same((TITLE, TEXT), (TITLE, TEXT.replace("14,2", "31,5").replace("120", "45")))


def test_a_shared_closing_paragraph_or_a_digest_does_not_make_a_story():
    about = " ".join(SENTENCES[2:])
    assert not same((TITLE, f"{SENTENCES[0]} {SENTENCES[1]} {about}"), (TITLE, f"{BACKGROUND[:230]} {about}"))
    assert not same((TITLE, TEXT), ("Dienos apžvalga", f"{TEXT} {BACKGROUND}"))
    assert not same(("Viena", ""), ("Kita", ""))


NEWS = {
    "„Gintaro gija“ turi naują vadovą": "paskyrė naują generalinį direktorių",
    "Sandėlyje kilo gaisras": "per naktinį gaisrą neteko sandėlio",
    "„Gintaro gija“ dividendų nemokės": "šiemet dividendų nemokės",
}


@pytest.mark.parametrize("shape", ["{news} {stock}", "{stock} {news}"])
def test_short_news_of_one_company_with_the_same_stock_sentences_are_apart(shape):
    news = "Viena didžiausių šalyje tekstilės bendrovių „Gintaro gija“ {}."
    texts = [
        (title, shape.format(news=news.format(own), stock=" ".join(SENTENCES[2:4]))) for title, own in NEWS.items()
    ]
    assert not any(same(one, other) for one, other in combinations(texts, 2))


def test_a_flash_with_every_fifth_word_changed_is_the_same_story():
    copy = (
        "Tekstilės įmonė „Gintaro gija“ antradienį Utenoje atidarė antrąją gamyklą, kuri atsiėjo 14,2 mln. eurų. "
        "Naujajame ceche darbuosis 120 žmonių, o didesnė dalis audinių keliaus į Skandinaviją, teigė įmonės vadovė."
    )
    assert same((TITLE, " ".join(SENTENCES[:2])), ("Utenoje – 120 naujų darbo vietų", copy))


def test_the_two_saved_articles_on_one_companys_dividends_are_two_stories(shared_data):
    pages = map(json.loads, (shared_data / "pages" / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    assert not same(*((page["title"], page["body"]) for page in pages if "pieno-zvaigzdes" in page["file"]))
