"""Where base models come from: a folder, the Hugging Face cache, or the hub itself."""

from dataclasses import dataclass
from pathlib import Path

from scoring.tone.tool import ToolUnavailable
from store.errors import Message

FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True, slots=True)
class ModelOptions:
    folder: Path | None = None
    """Holds models fetched by other means, each in a folder named as on the hub, with or without its owner."""
    offline: bool = False


@dataclass(frozen=True, slots=True)
class HubModel:
    name: str
    revision: str

    def locate(self, options: ModelOptions) -> Path:
        """The folder with the model's files. The network is used only if they are not on this machine."""
        from huggingface_hub import constants, hf_hub_download

        cached = Path(constants.HF_HUB_CACHE, f"models--{self.name.replace('/', '--')}", "snapshots", self.revision)
        own = [options.folder / self.name, options.folder / Path(self.name).name] if options.folder else []
        for folder in (*own, cached):
            if all((folder / file).is_file() for file in FILES):
                return folder
        advice = Message(
            "Run `atgarsis models` online, or put its {files} in ATGARSIS_MODELS_FOLDER/{name}.",
            files=FILES,
            name=self.name,
        )
        if options.offline:
            raise ToolUnavailable(
                "The model {name} is not on this machine, and downloads are off. {advice}",
                name=self.name,
                advice=advice,
            )
        try:
            paths = [hf_hub_download(self.name, file, revision=self.revision) for file in FILES]
        except Exception as error:  # The hub's client lets through the errors of three libraries.
            raise ToolUnavailable(
                "The model {name} could not be downloaded: {error}. {advice}",
                name=self.name,
                error=error,
                advice=advice,
            ) from error
        return Path(paths[0]).parent
