-- How many articles the shown version had scored when this one came. Its failures are weighed against that.
ALTER TABLE tool_versions ADD COLUMN to_rescore integer NOT NULL DEFAULT 0;

-- A rescoring that is under way gets the flag AWAITED (512) where the shown version has scored and it has not.
UPDATE counts SET flags = counts.flags | 512
FROM tool_versions AS hidden, tool_versions AS shown, counts AS scored
WHERE NOT hidden.shown AND shown.shown AND shown.tool = hidden.tool
  AND counts.tool_version = hidden.id AND counts.flags & 3 <> 0
  AND (scored.article, scored.company, scored.tool_version) = (counts.article, counts.company, shown.id)
  AND scored.flags & 3 = 0;
UPDATE tool_versions AS hidden SET to_rescore = (
    SELECT count(DISTINCT article) FROM counts JOIN tool_versions AS shown ON shown.id = tool_version
    WHERE shown.shown AND shown.tool = hidden.tool AND flags & 3 = 0)
WHERE NOT hidden.shown;

CREATE INDEX counts_awaited ON counts (tool_version, (flags & 3), article) WHERE flags & 512 = 512;

-- The companies toward which a sentence's correction also held under an earlier version of a tool, and so still does.
CREATE TABLE reaches (
    correction bigint NOT NULL REFERENCES corrections,
    tool text NOT NULL,
    company integer NOT NULL REFERENCES companies,
    PRIMARY KEY (correction, tool, company)
);
