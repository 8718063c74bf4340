CREATE TABLE companies (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text NOT NULL UNIQUE,
    name text NOT NULL,
    aliases text[] NOT NULL,
    required_words text[] NOT NULL,
    excluded_words text[] NOT NULL,
    groups text[] NOT NULL,
    archived boolean NOT NULL,
    -- The version of the splitter and matcher with which its history was looked up; null after an edit.
    searched_with text
);

-- Articles waiting to be matched. An article may stand here twice, so that adding one never waits for a matcher.
CREATE TABLE unmatched (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    article bigint NOT NULL,
    published timestamptz NOT NULL
);
CREATE INDEX unmatched_by_time ON unmatched (published);

-- The sentences of each article that mentions a company. A passage is a hash of a text and its marked words.
CREATE TABLE sentences (
    article bigint PRIMARY KEY REFERENCES articles,
    revision integer NOT NULL,
    splitter text NOT NULL,
    starts integer[] NOT NULL,
    ends integer[] NOT NULL,
    passages bigint[] NOT NULL
);

CREATE TABLE mentions (
    article bigint NOT NULL REFERENCES sentences ON DELETE CASCADE,
    company integer NOT NULL REFERENCES companies,
    prominent boolean NOT NULL,
    -- A row for each reference: sentence, start, end, named.
    places integer[][] NOT NULL,
    -- For each sentence about the company, in order: that sentence with the company's words marked.
    passages bigint[] NOT NULL,
    PRIMARY KEY (article, company)
);
CREATE INDEX mentions_by_company ON mentions (company);

CREATE TABLE tool_versions (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tool text NOT NULL,
    version text NOT NULL,
    reads_target boolean NOT NULL,
    -- Figures use the shown version. The other one is being scored, and takes over when it is complete.
    shown boolean NOT NULL,
    UNIQUE (tool, version),
    UNIQUE (tool, shown)
);

CREATE TABLE tones (
    tool_version integer NOT NULL,
    passage bigint NOT NULL,
    tone smallint NOT NULL CHECK (tone BETWEEN -1 AND 1),
    score real NOT NULL,
    probabilities real[],
    PRIMARY KEY (tool_version, passage)
);

-- Scoring that began and did not end well. Written first, so that it also counts when the process dies.
CREATE TABLE attempts (
    tool_version integer NOT NULL REFERENCES tool_versions ON DELETE CASCADE,
    article bigint NOT NULL REFERENCES articles,
    tries integer NOT NULL,
    error text,
    PRIMARY KEY (tool_version, article)
);

-- All that figures are made from: a row for each mention and tool version, derived from the tables above.
CREATE TABLE counts (
    article bigint NOT NULL,
    story bigint NOT NULL,
    published timestamptz NOT NULL,
    company integer NOT NULL,
    tool_version integer NOT NULL,
    day date NOT NULL,
    -- Bits, named in store.counts.Flag.
    flags integer NOT NULL,
    -- Positive, negative and neutral sentences: of the whole article, and of those about the company.
    f integer NOT NULL, u integer NOT NULL, n integer NOT NULL,
    about_f integer NOT NULL, about_u integer NOT NULL, about_n integer NOT NULL,
    -- The same before analysts' corrections. The neutral ones follow from the totals.
    tool_f integer NOT NULL, tool_u integer NOT NULL,
    tool_about_f integer NOT NULL, tool_about_u integer NOT NULL,
    portal text NOT NULL,
    PRIMARY KEY (article, company, tool_version)
);
CREATE INDEX counts_by_company ON counts (company, tool_version, day);
CREATE INDEX counts_by_day ON counts (tool_version, day);
CREATE INDEX counts_pending ON counts (tool_version, published) WHERE flags & 1 <> 0;

-- People's work. Rows are only ever added: undoing one is a row too.
CREATE TABLE corrections (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    article bigint NOT NULL REFERENCES articles,
    kind text NOT NULL CHECK (kind IN ('tone', 'exclusion', 'not_this_company', 'undo')),
    company integer REFERENCES companies,
    sentence text,
    tone smallint CHECK (tone BETWEEN -1 AND 1),
    undoes bigint UNIQUE REFERENCES corrections,
    made_by text NOT NULL,
    made_at timestamptz NOT NULL,
    reason text NOT NULL,
    CHECK ((kind = 'tone') = (sentence IS NOT NULL AND tone IS NOT NULL)),
    CHECK ((kind = 'undo') = (undoes IS NOT NULL)),
    CHECK (kind <> 'not_this_company' OR company IS NOT NULL)
);
CREATE INDEX corrections_by_article ON corrections (article);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'rows of % are only ever added', TG_TABLE_NAME;
END $$;
CREATE TRIGGER corrections_are_kept BEFORE UPDATE OR DELETE ON corrections
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
