"""How figures move from a tone tool's old version to its new one, with nothing lost."""

import logging

from scoring.pipeline.attempts import is_input_fault
from scoring.pipeline.coded_texts import passages_of, score_unknown
from scoring.pipeline.count import keep_correction_targets, recount
from scoring.tone.tool import ToneTool
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.review import coding
from store.scoring import tones, tool_versions
from store.scoring.tool_versions import Rescoring, ToolVersion

log = logging.getLogger(__name__)


def switch_if_ready(conn: Connection, tool: ToneTool, version: ToolVersion) -> None:
    """Cheap until it is ready, so it can follow every batch."""
    if not (rescoring := _finished(conn, version)):
        return
    _rescore_coded_texts(conn, tool, rescoring)
    with write_lock(conn, WriteLock.COUNTS):
        if _finished(conn, version):
            corrected = keep_correction_targets(conn, rescoring.old)
            tool_versions.switch(conn, rescoring)
            recount(conn, corrected)
    tool_versions.delete_discarded(conn)


def _finished(conn: Connection, version: ToolVersion) -> Rescoring | None:
    found = tool_versions.rescoring(conn, version.tool, exact=False)
    ours = found and found.new.id == version.id and found.new.complete
    return found if found and ours and not found.pending and not found.failing else None


def _rescore_coded_texts(conn: Connection, tool: ToneTool, rescoring: Rescoring) -> None:
    """One by one after a failure, so that a text which the tool cannot read holds up nothing else."""
    coded = passages_of(coding.items(conn))
    batches = [{key: coded[key] for key in tones.known(conn, rescoring.old.id, coded)}]
    while batches:
        batch = batches.pop()
        try:
            score_unknown(conn, tool, rescoring.new, batch)
        except Exception as error:
            if not is_input_fault(error):
                raise
            log.warning("%s failed on coded sentences (%d): %r", tool.name, len(batch), error)
            if len(batch) > 1:
                batches += [{key: passage} for key, passage in batch.items()]
