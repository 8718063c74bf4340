"""Sentences a second of the trained tools, against XLM-RoBERTa base in a transformers pipeline in the same run.

python -m benchmarks.tone_speed [SENTENCES]
"""

import random
import sys
import time

from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.tone.model.hardware import claim_hardware
from scoring.tone.model.hub import HubModel, ModelOptions
from scoring.tone.tool import Passage
from tests.conftest import SHARED_DATA
from training.examples import read_news

BASELINE = HubModel("FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089")


def baseline():
    """Its head is untrained, which costs the same time."""
    folder = BASELINE.locate(ModelOptions())
    model = AutoModelForSequenceClassification.from_pretrained(folder, num_labels=3)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    classify = pipeline("text-classification", model=model, tokenizer=tokenizer, device=claim_hardware().device)
    return lambda texts: classify(texts, batch_size=32)


def ours(name):
    tool = open_tool(read_settings(), name)
    return lambda texts: tool.predict([Passage(text) for text in texts])


def main(size=512):
    texts = [example.text for example in read_news(SHARED_DATA / "tone", "test")]
    random.Random(0).shuffle(texts)
    warm_up, texts = texts[:32], texts[32 : 32 + int(size)]
    print("| tool | sentences a second | times the pipeline | the same, by CPU time |\n|---|---|---|---|")
    times = []
    for name, run in (("XLM-RoBERTa base", baseline()), ("default", ours("default")), ("fast", ours("fast"))):
        run(warm_up)
        started, used = time.perf_counter(), time.process_time()
        run(texts)
        times.append((time.perf_counter() - started, time.process_time() - used))
        (first_wall, first_cpu), (wall, cpu) = times[0], times[-1]
        print(f"| {name} | {len(texts) / wall:.1f} | {first_wall / wall:.1f} | {first_cpu / cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
