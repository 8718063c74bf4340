"""Tone from a multilingual entailment model that was never trained on tone."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from scoring.tone.hub import HubModel, ModelOptions
from scoring.tone.tool import Passage
from store.records import Judgement, Tone

MODEL = HubModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)
HYPOTHESES = ("The sentiment is positive.", "The sentiment is negative.")
CUT = 0.3
WINDOW = 256
BATCH = 16


class ZeroShotTool:
    """Scores P(the text entails that it is positive) minus P(it entails that it is negative)."""

    name = "zero-shot"
    version = "1"
    reads_target = False

    def __init__(self, options: ModelOptions) -> None:
        self._options = options

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils import logging

        from scoring.tone.hardware import claim_device

        folder = MODEL.locate(self._options)
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        device, dtype = claim_device()
        model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=dtype).to(device).eval()
        return AutoTokenizer.from_pretrained(folder), model

    def judge(self, passages: Sequence[Passage]) -> list[Judgement]:
        _ = self._loaded
        texts = sorted({passage.text for passage in passages if passage.text.strip()}, key=lambda t: (len(t), t))
        scores: dict[str, float] = {}
        for start in range(0, len(texts), BATCH):
            batch = texts[start : start + BATCH]
            positive, negative = (self._entailment(batch, hypothesis) for hypothesis in HYPOTHESES)
            scores.update(zip(batch, (positive - negative).tolist(), strict=True))
        found = (scores.get(passage.text, 0.0) for passage in passages)
        return [Judgement(Tone((score > CUT) - (score < -CUT)), score) for score in found]

    def _entailment(self, texts: list[str], hypothesis: str) -> Any:
        import torch

        tokenizer, model = self._loaded
        inputs = tokenizer(
            texts,
            [hypothesis] * len(texts),
            padding=True,
            truncation="only_first",
            max_length=WINDOW,
            return_tensors="pt",
        )
        with torch.inference_mode():
            return model(**inputs.to(model.device)).logits.float().softmax(-1)[:, model.config.label2id["entailment"]]
