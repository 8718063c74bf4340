import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.tone.lexicons.business import business_lexicon
from scoring.tone.tool import Passage
from store.errors import UserError

WORDS = 'kind = "words"\npositive = ["aug*"]\nnegative = ["baud*"]\n'
REFERENCE = {"news.txt": "Augo.\n" * 30 + "Augo ir augo.\n" * 10 + "Tylu.\n" * 10}
LEXICON = business_lexicon("lt")


def scores(tool, *texts):
    return [each.score for each in tool.predict([Passage(text) for text in texts])]


def tones(tool, *texts):
    return [each.tone for each in tool.predict([Passage(text) for text in texts])]


def test_word_lists_take_wildcards_phrases_and_exceptions(define):
    tool = define(
        'kind = "words"\npositive = ["aug*", "darbo viet*"]\nnegative = "bad.txt"\nexceptions = ["augal*"]',
        {"bad.txt": "# ours\r\n*skund*\r\nkrizė\r\n"},
    )
    decomposed = unicodedata.normalize("NFD", "KRIZĖ")
    texts = "Augo ir augs.", "Augalai saugūs.", "Naujos darbo vietos", "Apskundė", decomposed, "Krizės", ""
    assert scores(tool, *texts) == [2, 0, 1, -1, -1, 0, 0]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("list.csv", "text,label\nhope*,positive\nhopeless,neutral\nfear,negative"),
        ("list.csv", "Žodis;Įvertis\nhope*;2,5\nhopeless;0\nfear;-3"),
        ("list.json", '{"positive": {"list": ["hope*"], "except_when": ["hopeless"]}, "negative": ["fear"]}'),
    ],
)
def test_word_lists_come_from_tables_and_json(define, file, content):
    tool = define(f'kind = "words"\nfile = "{file}"', {file: content})
    assert scores(tool, "Hopeful", "hopeless", "fear") == [1, 0, -1]


def test_liwc_gives_the_percentage_of_emotion_words(define):
    dic = (
        "%\n1\tfunct\n31\tposemo (Positive Emotions)\n32\tnegemo\n%\nhapp*\t31\nhappen\t1\nsad\t1\t32\nkind\t<of>1/31\n"
    )
    tool = define('kind = "liwc"\nfile = "a.dic"', {"a.dic": dic})
    assert scores(tool, "A happy happy day", "Things happen", "So sad", "kind") == [50, 0, -50, 0]


def test_a_valence_table_is_cut_at_its_mean(define):
    tool = define('kind = "valence"\nfile = "v.csv"', {"v.csv": "Words,All_mean_valence\nsun,6.5\nrain,3.9\ntax,2"})
    assert scores(tool, "sun", "rain and tax", "sun, rain") == [1, -2, 0]


def test_the_strongest_words_decide(define):
    tool = define('kind = "strongest"\nfile = "s.txt"', {"s.txt": "ger*\t2\tnote\npuik*\t4\nblog*\t-3"})
    texts = "Geras, geras ir blogas.", "Labai geras.", "Ne puikus.", "Nepuikus.", "Nėra blogas.", "Ne, puikus."
    assert scores(tool, *texts) == [-1, 3, -2, -2, 0, 4]


def test_mean_polarity_reads_patterns_xml_with_its_own_modifiers(define):
    senses = ("good", 0.6), ("good", 0.2), ("bad", -0.8), ("very", 0.2)
    xml = "".join(f'<word form="{form}" polarity="{polarity}"/>' for form, polarity in senses)
    definition = 'kind = "mean"\nfile = "p.xml"\nnegations = ["not"]\nboosters = { very = 2 }'
    tool = define(definition, {"p.xml": f"<sentiment>{xml}</sentiment>"})
    assert scores(tool, "good and bad", "very good", "not bad", "dull") == pytest.approx([-0.2, 0.8, 0.4, 0])


def test_a_reference_fixes_the_scale_whatever_is_scored_together(define):
    tool = define(WORDS + 'reference = "news.txt"', REFERENCE)
    texts = "Tylu.", "Augo.", "Augo ir augs."
    assert tones(tool, *texts) == [tones(tool, text)[0] for text in texts] == [-1, 0, 1]


def test_the_combined_tool_keeps_the_scale_that_it_first_measured(define, home):
    define(WORDS, name="a")
    definition = 'kind = "combined"\ntools = ["a", "lexicon"]\nreference = "news.txt"'
    tool = define(definition, REFERENCE)
    assert tones(tool, "Skirta bauda.", "Augo.", "Pelnas augo.") == [-1, 0, 1]
    (home / f"frozen/{tool.version}.json").write_text("[[0, 1], [0, 1], [0, 100]]")
    assert tones(define(definition), "Skirta bauda.") == [0]


def test_the_version_follows_whatever_could_change_a_label(define):
    def versions(words, reference):
        own = define('kind = "words"\npositive = "w.txt"', {"w.txt": words}, name="a")
        combined = define('kind = "combined"\ntools = ["a"]\nreference = "r.txt"', {"r.txt": reference * 30})
        return own.version, combined.version

    first = versions("a\nb", "x\n")
    assert versions("b\r\na\n", "x\n") == first
    assert not set(versions("a", "x\n")) & set(first)
    assert versions("a\nb", "y\n")[1] != first[1]


def test_an_outside_tool_is_looked_up_and_never_guessed(define):
    table = {"t.csv": "text,gpt\nPelnas augo.,9\nTylu.,5\nSkirta bauda.,1"}
    tool = define('kind = "table"\nfile = "t.csv"\ncolumn = "gpt"', table)
    assert tones(tool, "PELNAS  augo", "Tylu.", "Skirta bauda!") == [1, 0, -1]
    with pytest.raises(UserError, match="no score for 'Kita"):
        tones(tool, "Kita.")


@pytest.mark.parametrize(
    ("text", "tone"),
    [
        ("Pelnas išaugo.", 1),
        ("Pelnas sumažėjo.", -1),
        ("Nuostoliai sumažėjo.", 1),
        ("Augo kainos.", -1),
        ("Pelnas siekė milijoną.", 0),
        ("Bendrovė nelaimėjo konkurso.", -1),
        ("Nėra grėsmės.", 0),
    ],
)
def test_the_business_lexicon_minds_what_rises_or_falls(text, tone):
    assert tones(LEXICON, text) == [tone]


@given(st.text())
def test_any_text_gets_a_tone(text):
    assert tones(LEXICON, text) in ([-1], [0], [1])


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("kind = words", "line 1"),
        ('kind = "magic"', "kind: Input tag 'magic'"),
        ('kind = "words"\npostive = ["a"]', "postive: Extra inputs"),
        ('kind = "words"', "no positive or negative words"),
        ('kind = "words"\nfile = "gone.csv"', "gone.csv: No such file"),
        ('kind = "liwc"\nfile = "mine.toml"', "not a LIWC dictionary"),
        (WORDS + 'reference = "mine.toml"', "30 sentences or more"),
        ('kind = "combined"\ntools = ["mine"]\nreference = "a"', "made of itself"),
        ('kind = "combined"\ntools = ["other"]\nreference = "a"', "no tone tool called 'other'"),
    ],
)
def test_a_wrong_definition_names_its_file_and_its_fault(define, definition, cause):
    with pytest.raises(UserError, match=f"mine.toml: .*{cause}"):
        define(definition)


def test_making_a_tool_loads_no_model():
    script = """
import sys
from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import PRESETS, open_tool
settings = read_settings().model_copy(update={"models_offline": True})
assert all(open_tool(settings, name).version for name in PRESETS if name != "corenlp")
assert not {"torch", "transformers"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
