"""Tone from a multilingual entailment model that was never trained on tone."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from more_itertools import chunked

from scoring.tone.model.hub import HubModel, ModelOptions
from scoring.tone.model.tokens import WINDOW, even_parts
from scoring.tone.tool import Passage
from store.records import Prediction, Tone

MODEL = HubModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)
HYPOTHESES = ("The sentiment is positive.", "The sentiment is negative.")
CUT = 0.3
BATCH = 16


class ZeroShotTool:
    """Scores P(the text entails that it is positive) minus P(it entails that it is negative), in its strongest part."""

    name = "zero-shot"
    version = "1"
    reads_target = False

    def __init__(self, options: ModelOptions) -> None:
        self._options = options

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils import logging

        from scoring.tone.model.hardware import claim_hardware

        folder = MODEL.locate(self._options)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        hardware = claim_hardware()
        model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=hardware.dtype)
        return AutoTokenizer.from_pretrained(folder, split_special_tokens=True), model.to(hardware.device).eval()

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        tokenizer, _ = self._loaded
        windows = {
            text: even_parts(tokenizer.encode(text, add_special_tokens=False, verbose=False), WINDOW)
            for text in {passage.text for passage in passages}
        }
        distinct = sorted({window for parts in windows.values() for window in parts}, key=lambda ids: (len(ids), ids))
        scores: dict[tuple[int, ...], float] = {}
        for batch in chunked(distinct, BATCH):
            positive, negative = (self._entailment(batch, hypothesis) for hypothesis in HYPOTHESES)
            scores.update(zip(batch, (positive - negative).tolist(), strict=True))
        strongest = (max((scores[ids] for ids in windows[p.text]), key=abs, default=0.0) for p in passages)
        return [Prediction(Tone((score > CUT) - (score < -CUT)), score) for score in strongest]

    def _entailment(self, premises: Sequence[tuple[int, ...]], hypothesis: str) -> Any:
        import torch

        tokenizer, model = self._loaded
        first, *rest = tokenizer.encode(hypothesis)
        pairs = [[first, *premise, tokenizer.sep_token_id, *rest] for premise in premises]
        inputs = tokenizer.pad({"input_ids": pairs}, return_tensors="pt").to(model.device)
        with torch.inference_mode():
            return model(**inputs).logits.float().softmax(-1)[:, model.config.label2id["entailment"]]
