import json

import pytest

TOOLS = ("recession", "damstra_boukes", "liwc", "sentistrength", "pattern", "polyglot", "danew", "combined")
# Boukes, van de Velde, Araujo and Vliegenthart (2020): α from Table 3, and the overall F1 from Tables 5 and B1.
PUBLISHED = {
    "headlines": (
        (-0.010, 0.073, 0.226, 0.179, 0.169, 0.250, 0.218, 0.298),
        (0.26, 0.32, 0.42, 0.42, 0.41, 0.43, 0.43),
    ),
    "full-texts": (
        (-0.024, 0.247, 0.349, 0.155, 0.087, 0.258, 0.154, 0.315),
        (0.04, 0.36, 0.49, 0.41, 0.37, 0.45, 0.41),
    ),
}
TEXTS = """text,label,unit,split
Pelnas išaugo.,positive,headline,test
Skirta bauda.,neigiamas,headline,test
Posėdis vyks rytoj.,0,headline,train
[red]Bankrotas[/red] \x1b[2J.,1,headline,train
Posėdis įvyko. Skirta bauda. Gresia bankrotas. Pelnas augo.,-1,article,test
"""


def strict(output):
    return json.loads(output, parse_constant=pytest.fail)


@pytest.mark.parametrize("texts", PUBLISHED)
def test_the_papers_tables_follow_from_its_labels(cli, shared_data, texts):
    tools = strict(cli("validate", shared_data / f"agreement/boukes-2020-{texts}.csv", "--json").stdout)["tools"]
    alphas, f1 = PUBLISHED[texts]
    assert tuple(round(tools[name]["alpha"], 3) for name in TOOLS) == alphas
    assert tuple(round(tools[name]["f1_weighted"], 2) for name in TOOLS[:-1]) == f1
    assert all(each["alpha_low"] < each["alpha"] < each["alpha_high"] for each in tools.values())


def test_coders_alone_are_compared_despite_missing_codes(cli, shared_data):
    found = strict(cli("validate", shared_data / "agreement/van-atteveldt-2021-coders.csv", "--json").stdout)
    assert (found["tools"], round(found["coders"]["alpha"], 3)) == ({}, 0.814)


def test_texts_are_put_to_the_configured_tools_without_a_database(cli, home, tmp_path):
    (file := tmp_path / "coded.csv").write_text(TEXTS)
    done = cli("validate", file, "--json", TONE_TOOLS="lexicon")
    found = strict(done.stdout)
    assert found["tools"]["lexicon"]["confusion"] == [[2, 0, 0], [0, 1, 0], [1, 0, 1]]
    assert found["units"]["article"]["tools"]["lexicon"]["alpha"] is None
    assert "'split'" in done.stderr
    assert not any(home.iterdir())


def test_the_report_reads_as_plain_text(cli, tmp_path):
    (file := tmp_path / "coded.csv").write_text(TEXTS)
    printed = cli("validate", file, "--tool", "lexicon").stdout
    assert "unreliable (code more to be sure)" in printed
    assert "[red]Bankrotas[/red]" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("human\n1\n0", (), "nothing to compare"),
        ("human,a\n1,1", ("--tool", "lexicon"), "needs a column `text`"),
        ("human,a\n1,1", ("--combine", "a,b"), "Cannot combine b"),
    ],
)
def test_a_mistake_gets_one_message(cli, tmp_path, table, options, cause):
    (file := tmp_path / "coded.csv").write_text(table)
    done = cli("validate", file, *options, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
