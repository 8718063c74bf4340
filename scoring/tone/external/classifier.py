"""Any Hugging Face sequence classifier, from a folder or from the hub."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from more_itertools import chunked

from scoring.tone.fingerprints import computed_once, fingerprint
from scoring.tone.model.hub import ModelOptions
from scoring.tone.parsing import named_tone
from scoring.tone.tool import Passage, ToolUnavailable
from store.records import Prediction, Tone

WINDOW = 512
BATCH = 16


@dataclass(frozen=True, slots=True)
class Checkpoint:
    model: str
    """A folder, or a name on the hub."""
    revision: str = "main"
    labels: Mapping[str, Tone] = field(default_factory=dict)
    """For those of its labels that do not say what they mean."""


class ClassifierTool:
    reads_target = False

    def __init__(self, name: str, checkpoint: Checkpoint, options: ModelOptions, language: str, folder: Path) -> None:
        self.name = name
        self._checkpoint, self._options, self._language, self._pinned_folder = checkpoint, options, language, folder
        model = Path(checkpoint.model).expanduser()
        places = (model, options.folder / model, options.folder / model.name) if options.folder else (model,)
        self._local = next((place for place in places if (place / "config.json").is_file()), None)

    @cached_property
    def version(self) -> str:
        files = self._local and sorted(file for file in self._local.iterdir() if file.is_file())
        source = files or (self._checkpoint.model, self._checkpoint.revision)
        return fingerprint("classifier 1", source, dict(self._checkpoint.labels))

    def predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        _ = self._loaded
        texts = sorted({passage.text for passage in passages if passage.text.strip()}, key=lambda t: (len(t), t))
        predictions: dict[str, Prediction] = {}
        for batch in chunked(texts, BATCH):
            predictions.update(zip(batch, self._classify(batch), strict=True))
        return [predictions.get(passage.text, Prediction(Tone.NEUTRAL, 0.0)) for passage in passages]

    def _classify(self, texts: list[str]) -> list[Prediction]:
        import torch

        tokenizer, model, tones = self._loaded
        # RoBERTa keeps two positions for itself.
        window = min(WINDOW, tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 1024) - 2)
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=window, return_tensors="pt")
        with torch.inference_mode():
            shares = model(**inputs.to(model.device)).logits.float().softmax(-1).cpu()
        folded = shares @ torch.tensor([[float(own == tone) for tone in Tone] for own in tones])
        return [
            Prediction(Tone(best - 1), positive - negative, (negative, neutral, positive))
            for best, (negative, neutral, positive) in zip(folded.argmax(-1).tolist(), folded.tolist(), strict=True)
        ]

    @cached_property
    def _loaded(self) -> tuple[Any, Any, list[Tone]]:
        from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils import logging

        from scoring.tone.model.hardware import claim_hardware

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        hardware, name = claim_hardware(), self._checkpoint.model
        try:
            source, how = self._source()
            tones = self._tones(AutoConfig.from_pretrained(source, **how).id2label)
            tokenizer = AutoTokenizer.from_pretrained(source, **how)
            model, report = AutoModelForSequenceClassification.from_pretrained(
                source, dtype=hardware.dtype, output_loading_info=True, **how
            )
        except ToolUnavailable:
            raise
        except Exception as error:  # Loading lets through the errors of half a dozen libraries.
            reason = str(error).partition("\n")[0]
            raise ToolUnavailable(
                "The model {model} could not be loaded: {reason}", model=name, reason=reason
            ) from error
        if report["missing_keys"]:
            raise ToolUnavailable(
                "The model {model} has no trained classifier head, so its answers would be random.", model=name
            )
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ToolUnavailable(
                "The model {model} has no tokenizer. Save the tokenizer into the same folder.", model=name
            )
        return tokenizer, model.to(hardware.device).eval(), tones

    def _source(self) -> tuple[str, dict[str, Any]]:
        """A branch on the hub can move. The commit that it stood at when first used is kept, so labels cannot."""
        from huggingface_hub import hf_hub_download

        if self._local:
            return str(self._local), {"local_files_only": True, "trust_remote_code": False}
        model, offline = self._checkpoint.model, self._options.offline

        def latest() -> str:
            file = hf_hub_download(model, "config.json", revision=self._checkpoint.revision, local_files_only=offline)
            return Path(file).parent.name

        if Path(model).expanduser().is_absolute() or model.startswith("."):
            raise ToolUnavailable("The model {model} is not a folder with a config.json.", model=model)
        commit = computed_once(self._pinned_folder, self.version, latest)
        return model, {"revision": commit, "local_files_only": offline, "trust_remote_code": False}

    def _tones(self, labels: Mapping[int, str]) -> list[Tone]:
        names, given = [str(labels[index]) for index in sorted(labels)], self._checkpoint.labels
        tones = [given.get(name, named_tone(name, self._language)) for name in names]
        clear = [tone for tone in tones if tone is not None]
        if len(clear) < len(names) or not {Tone.NEGATIVE, Tone.POSITIVE} <= set(clear):
            raise ToolUnavailable(
                "The model {model} has the labels {labels}, which do not clearly say negative, neutral and positive. "
                'Give their tones in a tool file: labels = {{ "{first}" = "negative", ... }}.',
                model=self._checkpoint.model,
                labels=names[:10],
                first=names[0],
            )
        return clear
