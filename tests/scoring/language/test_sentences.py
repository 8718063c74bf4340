"""Every sentence here is invented. A bar marks where one ends."""

import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.sentence_accuracy import boundary_scores, gold_sentences
from scoring.language.sentences import is_footer, split, split_document

CASES = [
    "Kalbėjo R.Karbauskis ir A. J. Petraitis.| Visi klausėsi.",
    "Atvyko prof. dr. Jonas Petraitis ir Ch. Smithas.| Jie tylėjo.",
    "Kai kur, pvz. Kaune, lijo, t. y. Nemunas patvino.| Snigo.",
    "Pirko duonos, pieno ir t.t.| Vėliau grįžo.",
    "Pirko duonos ir t. t.| Jonas grįžo namo.",
    "2024 m. Lietuvoje lijo.| 2025 m. sausio 5 d. Vilniuje snigo.",
    "Gamykla pastatyta 1991 m.| Dabar ji stovi.",
    "Gamykla pastatyta 1991 m. Jonavoje.| Ji stovi.",
    "Pelnas siekė 5,2 mln. Eur.| Pajamos – 3.5 mlrd. JAV dolerių.",
    "Pelnas augo 5 proc.| „Zentra“ mokės dividendus.",
    "Jis įsigijo 30 proc. „Zentros“ akcijų.| Kaina neskelbiama.",
    "Paaiškėjo, kad 30 proc. Lietuvos gyventojų taupo.",
    "Pelnas augo 5 proc.| 2025 m. jis smuko.",
    "Trasą įveikė per 2 val. 21 min. 52 sek.| Tai rekordas.",
    "Rašo Delfi.lt ir www.example.com.| Kiti tyli.",
    "„Ar tikrai?“ – klausė jis.| „Taip.| Tikrai.“| Visi nutilo.",
    "„Nežinau, – sakė jis.| – Gal rytoj.“",
    "Laida „Kas ir kodėl?“ Vilniuje nerodoma.",
    "Taip ir yra.| Ne.| O kas?| Nieko!| Na...| Gerai.",
    "Eksportuoja į JAV.| Ten brangu.| Diegia IT.| Jonas tyli.",
    "Trūksta vitamino C.| Tai pavojinga.",
    "1. Pirmas punktas.| 2.1. Antras punktas.",
    "Skrydžiai atšaukti.| airBaltic atsiprašė.",
    "Jis laukė... ir sulaukė.",
    "Rugpjūčio 16 d. Vilniuje vyks šventė.| Lapkričio 5 d. Kaune snigo.",
    "Parduoda duoną ir pan.| „Zentra“ to nedaro.",
    "Įmonė įkurta 1995 m.| Lietuvoje ji turi tris gamyklas.",
    "Pajamos augo 5 proc., o pelnas – 7 proc.| Latvijoje pajamos krito.",
    "Pajamos augo 5 proc.| „Zentros“ vadovo teigimu, tai daug.",
    "Jis valdo 51 proc. „Zentros“ akcijų ir nenori jų parduoti.",
    "Jis valdo 9 proc., dar po 7 proc. – Jonas ir Petras valdo kartu.",
    "Vairavo vyras (g. 1973 m.), kuris pranešė Telšių apskr. VPK dirbančiai tyrėjai.",
    "Trūksta vitamino D.| Gydytojai pataria jo vartoti.",
    "Pelnas augo.|Pernai jis smuko.",
    "Gyvena Vilniaus g. 5, tel. 123.| Skambinkite.",
]


def pieces(text, splitter=split):
    return [text[start:end] for start, end in splitter(text, "lt")]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_boundaries(case, form, space):
    case = unicodedata.normalize(form, case).replace(" ", space)
    assert pieces(case.replace("|", "")) == [sentence.strip() for sentence in case.split("|")]


def test_line_breaks_end_sentences_and_empty_segments_go():
    assert pieces("Antraštė\r\n\n * * *\n  tekstas be taško \u2028Galas.") == ["Antraštė", "tekstas be taško", "Galas."]


def test_the_title_is_one_sentence():
    assert pieces("Lijo. Snigo?\nLijo. Snigo?", split_document) == ["Lijo. Snigo?", "Lijo.", "Snigo?"]
    assert pieces("\nLijo.", split_document) == ["Lijo."]


@pytest.mark.parametrize(
    "notice",
    [
        "© 2026 UAB „Zentra“",
        "Visos teisės saugomos.",
        "Be rašytinio „Zentros“ leidimo šį tekstą dauginti neleidžiama.",
        "It is forbidden to reproduce this page without our consent.",
        "Agentūros informaciją atgaminti svetainėse be raštiško UAB „Zentra“ sutikimo draudžiama.",
        "Griežtai draudžiama ZENTROS paskelbtą informaciją naudoti kitur.",
        "Kopijuoti ir platinti galima tik gavus redakcijos sutikimą.",
    ],
)
def test_copyright_notices_are_dropped(notice):
    assert is_footer(notice, "lt")
    assert pieces(f"Lijo.\n{notice}") == ["Lijo."]


@pytest.mark.parametrize(
    "news",
    [
        "Statyti be kaimynų sutikimo draudžiama.",
        "Teismas priminė, kad kopijuoti filmus draudžiama.",
        "Darbuotojų visos teisės saugomos įstatymo.",
    ],
)
def test_news_about_rights_stays(news):
    assert pieces(news) == [news]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*'.!?…„“"–( \n', "m.", "A", "Tai", "proc.", "5"]) | st.text(max_size=3)).map("".join))
def test_sentences_are_ordered_trimmed_and_lose_no_word(text):
    spans = split(text)
    assert all(earlier.end <= later.start for earlier, later in pairwise(spans))
    assert all(sentence == sentence.strip() and len(sentence.splitlines()) == 1 for sentence in pieces(text))
    if "©" not in text:
        assert list(filter(str.isalnum, "".join(pieces(text)))) == list(filter(str.isalnum, text))


def test_accuracy_floor(shared_data):
    assert boundary_scores(gold_sentences(shared_data)["held out"]).f1 >= 0.985


def test_the_command_prints_a_sentence_per_line(cli, tmp_path):
    file = tmp_path / "tekstas.txt"
    file.write_bytes("Pelnas – 5 mln. Eur. Ačiū už žinią.\r\n".encode("cp1257"))
    assert cli("split", file).stdout == "Pelnas – 5 mln. Eur.\nAčiū už žinią.\n"
    assert cli("split", stdin="").stdout == ""
