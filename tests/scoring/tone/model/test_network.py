import pytest
import torch
from transformers import AutoModel

from scoring.tone.model.encoder import Encoder
from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import LARGE, SMALL
from scoring.tone.model.matmul import matmul_for
from scoring.tone.model.tokens import load_tokenizer

TEXTS = ["Pelnas augo.", "Pelnas krito.", "Gamykla Alytuje atleis šimtą darbuotojų."]


@pytest.mark.parametrize("base", [SMALL, LARGE], ids=["small", "large"])
def test_the_encoder_computes_what_transformers_does(base):
    folder = base.model.locate(ModelOptions())
    tokenizer = load_tokenizer(folder)
    sentences = [tokenizer.encode(text).ids for text in TEXTS]
    reference = AutoModel.from_pretrained(folder, num_hidden_layers=2).eval()
    encoder = Encoder(folder, 2, lambda _, read: matmul_for(*read()), torch.device("cpu"), torch.float32)
    with torch.inference_mode():
        ours = encoder.run(encoder.embed(sentences), [len(ids) for ids in sentences], encoder.layers)
        theirs = torch.cat([reference(torch.tensor([ids])).last_hidden_state[0] for ids in sentences])
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=1e-3)
