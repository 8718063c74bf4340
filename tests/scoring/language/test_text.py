from unicodedata import normalize

from scoring.language.text import base_letter, one_line, slug, text_key, unaccented, visible_text, words_only


def test_invisible_characters_go_but_stored_text_keeps_its_joiners():
    text = " Ma\xadxi\u200bma\x00\ud800 \n a\u200db "
    assert (one_line(text), visible_text(text)) == ("Maxima a\u200db", "Maxima ab")


def test_stored_text_is_composed():
    assert one_line(normalize("NFD", "Žąsis")) == "Žąsis"


def test_accents_go():
    assert unaccented("Žąsė™") == "ZaseTM"
    assert "".join(map(base_letter, "Žąsė™ й")) == "Zase™ й"
    assert slug("„Šiaulių bankas“, AB") == "siauliu-bankas-ab"


def test_texts_are_compared_by_their_words():
    assert words_only("„Maxima“ – AUGA!") == "maxima auga"
    assert text_key("„Maxima“ – AUGA!") == text_key("maxima auga") == "2f26bd099e96613c18b23898377a16ad"
