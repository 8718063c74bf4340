-- What the team codes. It keeps its own text, so it outlives rescoring and re-extraction.
CREATE TABLE coding_items (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    unit text NOT NULL CHECK (unit IN ('sentence', 'headline', 'article')),
    -- Null for a text that came from a file: nobody knows how it was chosen, so it is no part of the random sample.
    article bigint REFERENCES articles,
    -- A hash of the normalised text.
    key text NOT NULL,
    text text NOT NULL,
    -- What a tone tool is asked about.
    sentences text[] NOT NULL,
    day date,
    added_by text NOT NULL,
    added_at timestamptz NOT NULL,
    UNIQUE NULLS NOT DISTINCT (unit, key, article)
);

-- Of a coder's codes for one item, the latest holds. No tone means that the coder skipped it.
CREATE TABLE codes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    item bigint NOT NULL REFERENCES coding_items,
    coder text NOT NULL CHECK (coder <> ''),
    tone smallint CHECK (tone BETWEEN -1 AND 1),
    made_at timestamptz NOT NULL
);
CREATE INDEX codes_by_item ON codes (item, coder, id);

CREATE TRIGGER coding_items_are_kept BEFORE UPDATE OR DELETE ON coding_items
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER codes_are_kept BEFORE UPDATE OR DELETE ON codes
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
