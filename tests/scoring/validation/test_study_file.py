import numpy as np
import pytest

from scoring.language.tables import Upload
from scoring.validation.report import report
from scoring.validation.study_file import passages_of, read_study
from store.errors import UserError


def read(text, *columns):
    return read_study(Upload("codes.csv", text.encode()), "lt", columns)


def tones(study, tool):
    return [None if np.isnan(tone) else tone for tone in study.tools[tool].tones]


def test_tones_are_read_as_people_write_them():
    study = read("Žmogus;įrankis\nNeigiamas;−1\nneutral;0,0\n+1;TEIGIAMA\n;pos\n-1.0;NA").study
    assert [case.codes for case in study.cases] == [{"": -1}, {"": 0}, {"": 1}, {}, {"": -1}]
    assert tones(study, "įrankis") == [-1, 0, 1, 1, None]


def test_scores_are_z_scored_and_cut_within_each_unit():
    rows = [(unit, scale * score) for unit, scale in (("antraštė", 1), ("full text", 90)) for score in (2, 4, 5, 6, 8)]
    study = read("human,unit,tool\n" + "\n".join(f"0,{unit},{score}" for unit, score in rows)).study
    assert study.units == ["headline", "article"]
    assert tones(study, "tool") == [-1, 0, 0, 0, 1] * 2


def test_the_combined_tool_weighs_its_parts_equally_whatever_their_scales():
    study = read("human,a,b\n1,3000,0.3\n0,3000,0.1\n0,1000,0.3\n-1,1000,0.1").study.with_combined(["a", "b"])
    assert tones(study, "combined") == [1, 0, 0, -1]


def test_a_spreadsheets_habits_make_no_new_items():
    table = "id;coder;unit;human\n1;Žydrė;headline;1\n1.0;Ona;Headline.;1\n2;Z\u030cydrė;headline;0\nIš viso:;;;2"
    assert [case.codes for case in read(table).study.cases] == [{"Žydrė": 1, "Ona": 1}, {"Žydrė": 0}]


def test_stray_columns_are_not_tools():
    beside_text = read("text,label,split,year\nGerai.,1,test,2020")
    assert (beside_text.study.tools, beside_text.ignored) == ({}, ["split", "year"])
    assert list(read("text,label,split,other\nGerai.,1,test,0", "other").study.tools) == ["other"]
    beside_human = read("human,note,tone,empty\n1,sunku,1,\n0,,0,")
    assert (list(beside_human.study.tools), beside_human.ignored) == (["tone"], ["note", "empty"])


def test_the_rows_of_one_item_are_gathered_and_missing_codes_are_left_out():
    found = report(read("id,coder,human,tool\n1,A,1,1\n1,B,1,\n2,A,-1,0\n2,B,,0\n3,B,0,0\n3,A,0,0\n4,A,NA,1").study)
    assert (found.coded, found.among_coders.items, found.among_coders.alpha) == (3, 2, 1)
    assert found.tools["tool"].confusion.tolist() == [[0, 1, 0], [0, 1, 0], [0, 0, 1]]


def test_correlations_are_per_item_day_and_week():
    random = np.random.default_rng(0)
    days = np.datetime64("2026-03-02") + np.repeat(np.arange(28), 3)
    people = random.integers(-1, 2, 84)
    scores = people + random.normal(size=84)
    table = "date,human,tool\n" + "\n".join(f"{d},{p},{s}" for d, p, s in zip(days, people, scores, strict=True))
    found = report(read(table).study).tools["tool"].correlations
    for period, size in (("item", 1), ("day", 3), ("week", 21)):
        expected = np.corrcoef(people.reshape(-1, size).mean(axis=1), scores.reshape(-1, size).mean(axis=1))[0, 1]
        assert (found[period].r, found[period].points) == (pytest.approx(expected), 84 // size)


def test_the_worst_disagreements_are_opposite_tones_that_the_tool_was_sure_of():
    found = report(read("id,human,tool\na,1,0.1\nb,1,-7\nc,1,-9\nd,1,8\ne,0,8").study)
    assert [each.case.id for each in found.tools["tool"].worst] == ["c", "b", "e", "a"]


def test_an_article_is_split_and_a_target_is_marked():
    article, sentence = read("text,label,unit,target\nGerai. Blogai.,1,article,\nAuga Zentvo. O.,1,,Zentvo").study.cases
    assert [passage.text for passage in passages_of(article, "lt")] == ["Gerai.", "Blogai."]
    assert [passage.target for passage in passages_of(sentence, "lt")] == [((5, 11),)]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("human,tool\n1,1\n2,0", "row 3: '2' is not a tone"),
        ("human,tool\n1,1\n0,0\n0,inf", "row 4: tool: 'inf' is neither"),
        ("human,tool\n1,positive\n0,0.3", "mixes tones in words with scores"),
        ("id,coder,human\n1,A,1\n1,A,0", "row 3: the coder 'A' gave the same item another tone"),
        ("id,coder,human,tool\n1,A,1,1\n1,B,1,0", "row 3: tool: an earlier row"),
        ("id,coder,label,text\n1,A,1,Taip.\n1,B,1,Ne.", "row 3: the id 1 stands for another text"),
        ("human,tool,date\n1,1,vakar", "row 2: 'vakar' is not a date"),
        ("human,tool\n,1", "no codes"),
        ("text,tool\nGerai.,1", "no column is headed human or label"),
    ],
)
def test_mistakes_are_named(table, cause):
    with pytest.raises(UserError, match=cause):
        read(table)
