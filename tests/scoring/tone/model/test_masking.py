import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.tone.model.masking import mask_names
from scoring.tone.model.tokens import WINDOW, Tokens, windows
from store.records import Span


def span_of(words, text):
    return Span(text.index(words), text.index(words) + len(words))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("„Girios prekyba“ aplenkė „Altreną“.", "„Alfa“ aplenkė „Betą“."),
        ('Bankas "Vėtrungė" skolina "Sodžiui"', "Bankas „Alfa“ skolina „Betai“"),
        ("„Altrena“: kainos kris", "„Alfa“: kainos kris"),
        ("„Vilniaus šilumos tinklai“: kainos kris", "„Alfa“: kainos kris"),
        ("„Huawei“ padavė „TUI“ ir „Maximą“", "„Alfa“ padavė „Beta“ ir „Gamą“"),
        ("„eMokykla“ ir „15min“ jungiasi", "„Alfa“ ir „Beta“ jungiasi"),
    ],
)
def test_names_in_quotation_marks_become_stand_ins(text, masked):
    assert mask_names(text).text == masked


@pytest.mark.parametrize(
    "text",
    [
        "„Tai katastrofa“, – sakė vadovė.",
        "Vadovė: „Tai katastrofa“",
        "„Mus apgavo“: klientai eina į teismą",
        "„Jaučiuosi apiplėštas“ – sakė pirkėjas.",
        "„Bankas apgavo klientus“: prasidėjo teismas",
        "Jis pavadino sandorį „visiška afera“.",
        "Laiške parašyta „Mes labai apgailestaujame dėl šios klaidos“ ir nieko daugiau.",
    ],
)
def test_quoted_speech_is_kept(text):
    assert mask_names(text).text == text


@pytest.mark.parametrize(("written", "words"), [("SEB", "SEB"), ("„Altrena“", "Altrena"), ("„Giria grupė“", "Giria")])
def test_a_target_is_hidden_however_it_is_written(written, words):
    text = f"Pasak „Sodžiaus“, {written} klysta."
    masked = mask_names(text, [[span_of(words, text)]])
    assert masked.text == "Pasak „Alfa“, „Beta“ klysta."
    assert masked.targets == ((span_of("„Beta“", masked.text),),)


@given(st.text('„“"Aa ,.–:', min_size=1, max_size=30), st.data())
def test_every_target_ends_up_on_a_stand_in(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    masked = mask_names(text, [[Span(start, data.draw(st.integers(start + 1, len(text))))]])
    ((span,),) = masked.targets
    assert masked.text[slice(*span)] in {"„Alfa“", "„Beta“", "„Gama“", "„Delta“"}


@given(st.integers(1, 5 * WINDOW), st.data())
def test_windows_keep_every_token_and_each_has_the_target(length, data):
    target = data.draw(st.integers(1, length))
    parts = windows(Tokens(tuple(range(length + 2)), ((target,),)))
    assert {token for part in parts for token in part.ids} == set(range(length + 2))
    assert all(len(part.ids) <= WINDOW + 2 for part in parts)
    assert all([part.ids[position] for position in part.targets[0]] == [target] for part in parts)
