"""The pipeline's stages, with the configured tools, a batch at a time."""

from datetime import UTC, datetime, timedelta

from atgarsis.settings import Settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.pipeline import link, match, score
from scoring.pipeline.tools import register_tool, retire_other_tools
from scoring.tone.tool import ToolUnavailable
from store.errors import Message
from store.postgres.connection import Connection
from store.records import Clock
from store.scoring.tool_versions import ToolVersion

RETRY_TOOL_AFTER = timedelta(minutes=1)


class Scorer:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.tools = [open_tool(settings, name) for name in settings.tone_tool_names]
        self.versions: dict[str, ToolVersion] = {}
        self.errors: dict[str, Message] = {}
        """Why a tool cannot run, by its name. Its articles stay pending: no other tool stands in."""
        self._language = settings.language
        self._clock = clock
        self._retry_at: dict[str, datetime] = {}

    def register_tools(self, conn: Connection) -> None:
        if not self.versions:
            self.versions = {tool.name: register_tool(conn, tool) for tool in self.tools}
            retire_other_tools(conn, self.versions)

    def step(self, conn: Connection) -> int:
        """A batch of each stage. Returns how many articles that was: zero when there is nothing to do."""
        self.register_tools(conn)
        return link.link_next(conn) + match.match_next(conn, self._language) + self._score(conn)

    def _score(self, conn: Connection) -> int:
        """A tool has its turn when those before it have nothing left."""
        for tool in self.tools:
            if tool.name in self._retry_at and self._clock() < self._retry_at[tool.name]:
                continue
            try:
                scored = score.score_next(conn, tool, self.versions[tool.name])
            except ToolUnavailable as error:
                self.errors = self.errors | {tool.name: error.message}
                self._retry_at[tool.name] = self._clock().astimezone(UTC) + RETRY_TOOL_AFTER
                continue
            self.errors = {name: cause for name, cause in self.errors.items() if name != tool.name}
            if scored:
                return scored
        return 0
