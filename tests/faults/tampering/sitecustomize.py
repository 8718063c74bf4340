"""Python loads this into every process of a test that has it on PYTHONPATH. FAULT_* variables say what to change."""

import os
import signal
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

if seconds := os.environ.get("FAULT_PAGE_SECONDS"):
    from crawler import limits

    limits.PAGE_SECONDS = int(seconds)

if offset := os.environ.get("FAULT_CLOCK"):
    from atgarsis.wiring import database

    database.now = lambda: (datetime.now(UTC) + timedelta(seconds=float(Path(offset).read_text()))).astimezone(
        database.VILNIUS
    )

if {"FAULT_POISON", "FAULT_MEETING"} & os.environ.keys():
    from scoring.tone.lexicons.dictionaries import DictionaryTool

    sound_predict = DictionaryTool.predict

    def predict(tool, passages):
        if (poison := os.environ.get("FAULT_POISON")) and any(poison in passage.text for passage in passages):
            os.kill(os.getpid(), signal.SIGKILL)
        # Nobody finishes a batch until two processes each have one.
        if (meeting := os.environ.get("FAULT_MEETING")) and passages:
            Path(meeting, str(os.getpid())).touch()
            while len(list(Path(meeting).iterdir())) < 2:
                time.sleep(0.05)
        return sound_predict(tool, passages)

    DictionaryTool.predict = predict
