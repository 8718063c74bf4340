"""On a tiny XLM-RoBERTa that is trained and saved here."""

import json
import shutil

import pytest

from atgarsis.settings import Settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.tone.tool import Passage, ToolUnavailable

WORDS = ("blogai", "tylu", "gerai")
CARDIFF = "cardiffnlp/twitter-xlm-roberta-base-sentiment"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaForSequenceClassification

    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(("<s>", "<pad>", "<unk>", *WORDS))}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    words.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>", unk_token="<unk>")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    labels = dict(enumerate(("negative", "neutral", "positive")))
    config = XLMRobertaConfig(vocab_size=6, max_position_embeddings=20, id2label=labels, initializer_range=0.3, **sizes)
    model = XLMRobertaForSequenceClassification(config).eval()
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        model(**tokenizer(list(WORDS), return_tensors="pt"), labels=torch.arange(3)).loss.backward()
        optimiser.step()
    folder = tmp_path_factory.mktemp("classifier")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "models" / CARDIFF)


def relabel(folder, *labels):
    config = json.loads((folder / "config.json").read_text())
    config |= {"id2label": dict(enumerate(labels)), "label2id": {label: n for n, label in enumerate(labels)}}
    (folder / "config.json").write_text(json.dumps(config))


def tones(tool):
    return [each.tone for each in tool.predict([Passage(word) for word in WORDS])]


def test_the_preset_reads_its_checkpoint_from_the_models_folder(folder, home, tmp_path):
    tool = open_tool(Settings(home=home, models_folder=tmp_path / "models", models_offline=True), "xlm-roberta")
    assert tones(tool) == [-1, 0, 1]
    long, blank = tool.predict([Passage("gerai " * 999), Passage(" ")])
    assert (sum(long.probabilities), blank.tone) == (pytest.approx(1), 0)


def test_labels_are_read_by_name_not_by_position(folder, home):
    before = open_tool(Settings(home=home), str(folder)).version
    relabel(folder, "POSITIVE", "Very Negative", "neg")
    tool = open_tool(Settings(home=home), str(folder))
    assert tones(tool) == [1, -1, -1]
    assert tool.version != before


@pytest.mark.parametrize("labels", [("LABEL_0", "LABEL_1", "LABEL_2"), ("negative", "joy", "positive")])
def test_unclear_labels_are_an_error_until_the_user_says_what_they_mean(folder, define, labels):
    relabel(folder, *labels)
    definition = f'kind = "classifier"\nmodel = "{folder}"\n'
    with pytest.raises(ToolUnavailable, match=", ".join(labels)):
        define(definition).predict([])
    meanings = 'labels = {{ {} = "negative", {} = "neutral", {} = "positive" }}'.format(*labels)
    assert tones(define(definition + meanings)) == [-1, 0, 1]


def test_a_model_without_a_trained_head_is_refused(folder, home):
    from safetensors.torch import load_file, save_file

    weights = {name: value.clone() for name, value in load_file(folder / "model.safetensors").items()}
    save_file(
        {name: value for name, value in weights.items() if "classifier" not in name}, folder / "model.safetensors"
    )
    with pytest.raises(ToolUnavailable, match="no trained classifier head"):
        open_tool(Settings(home=home), str(folder)).predict([])


def test_a_model_without_its_tokenizer_is_refused(folder, home):
    for file in folder.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ToolUnavailable, match="tokenizer"):
        open_tool(Settings(home=home), str(folder)).predict([])


def test_a_hub_model_stays_at_the_commit_first_used(saved, home, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    settings = Settings(home=home, models_offline=True)
    with pytest.raises(ToolUnavailable, match="someone/tone could not be loaded"):
        open_tool(settings, "someone/tone").predict([])
    (repository := tmp_path / "models--someone--tone" / "refs").mkdir(parents=True)
    for commit, labels in (("a" * 40, ("neg", "neu", "pos")), ("b" * 40, ("pos", "neu", "neg"))):
        relabel(shutil.copytree(saved, repository.parent / "snapshots" / commit), *labels)
        (repository / "main").write_text(commit)
        assert tones(open_tool(settings, "someone/tone")) == [-1, 0, 1]
