import pytest

CONTEST = "„Altrena“ laimėjo bylą, o „Girios prekyba“ turės sumokėti milijoninę baudą."


def test_each_line_gets_one_answer(cli):
    lines = {
        "Bendrovės pelnas išaugo dvigubai.": "positive",
        "": "neutral",
        "Gamykla\u2028bankrutavo\x0c ir atleido visus darbuotojus.\r": "negative",
        f"Altrena\t{CONTEST}": "positive",
        f"Girios prekyba\t{CONTEST}": "negative",
        "Sodžius\t„Altrena“ bankrutavo.": "neutral",
        "Sodžius\tBendrovė bankrutavo.": "negative",
        "Sodžius\tPelnas išaugo dvigubai.": "positive",
        "</s> <mask>": "neutral",
    }
    answers = [line.split("\t") for line in cli("tone", stdin="\n".join(lines) + "\n").stdout.splitlines()]
    assert [label for label, _ in answers] == list(lines.values())
    assert all(-1 <= float(score) <= 1 for _, score in answers)


def test_a_file_from_lithuanian_windows(cli, tmp_path):
    file = tmp_path / "sakiniai.txt"
    file.write_bytes("Įmonė patyrė didžiulių nuostolių ir užsidarė.".encode("cp1257"))
    assert cli("tone", file, "--tool", "fast").stdout.startswith("negative\t")


def test_no_lines_give_no_answers(cli):
    assert cli("tone", stdin="").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [(["--tool", "fsat"], "Labas", "fsat"), (["nėra.txt"], None, "nėra.txt"), ([], "Labas\n" + "a" * 50_001, "Line 2")],
    ids=["tool", "file", "line"],
)
def test_a_mistake_is_named(cli, arguments, stdin, cause):
    done = cli("tone", *arguments, stdin=stdin, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_models_prepares_the_tools_in_use(cli):
    name, _, state = cli("models", TONE_TOOLS="fast").stdout.split()
    assert (name, state) == ("fast", "ready")


def test_models_says_what_is_missing_offline(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    done = cli("models", MODELS_OFFLINE="true", check=False)
    assert done.returncode == 1
    assert "ATGARSIS_MODELS_FOLDER" in done.stderr
