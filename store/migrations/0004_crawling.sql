-- What one crawl of a portal leaves for the next, and for the Sources page.
CREATE TABLE crawl_states (
    portal text PRIMARY KEY,
    -- Seconds between requests, with robots.txt's Crawl-delay counted in.
    delay double precision NOT NULL DEFAULT 0,
    -- By the server's clock, which all machines share. Null while a crawl runs, and after one was killed.
    last_request_at timestamptz,
    paused_until timestamptz,
    state text NOT NULL DEFAULT 'new',
    reason text,
    detail text NOT NULL DEFAULT '',
    last_success timestamptz,
    pages_done bigint NOT NULL DEFAULT 0,
    pages_waiting bigint NOT NULL DEFAULT 0,
    unread_sitemaps integer NOT NULL DEFAULT 0,
    seconds_a_page double precision NOT NULL DEFAULT 0,
    wants_backfill boolean NOT NULL DEFAULT true
);

CREATE TABLE robots_files (
    portal text NOT NULL,
    origin text NOT NULL,
    text text NOT NULL,
    read_at timestamptz NOT NULL,
    PRIMARY KEY (portal, origin)
);

-- Feeds, sitemaps and section pages, as last read.
CREATE TABLE sources (
    portal text NOT NULL,
    url text NOT NULL,
    kind text NOT NULL,
    read_at timestamptz,
    etag text NOT NULL,
    last_modified text NOT NULL,
    digest text NOT NULL,
    entries integer NOT NULL,
    oldest timestamptz,
    newest timestamptz,
    floor timestamptz,
    gives_times boolean NOT NULL,
    failures integer NOT NULL,
    retry_at timestamptz,
    fault text,
    links jsonb NOT NULL,
    in_use boolean NOT NULL DEFAULT false,
    PRIMARY KEY (portal, url)
);

-- Every page that a source has listed, and what became of it.
CREATE TABLE frontier (
    dated timestamptz,
    listed_at timestamptz,
    due_at timestamptz,
    number bigint NOT NULL,
    priority smallint NOT NULL,
    attempts smallint NOT NULL DEFAULT 0,
    state text NOT NULL CHECK (state IN ('waiting', 'stored', 'skipped')),
    reason text,
    portal text NOT NULL,
    key text NOT NULL,
    url text NOT NULL,
    PRIMARY KEY (key, portal)
);
CREATE INDEX frontier_untried ON frontier (portal, priority, dated DESC NULLS LAST, number DESC)
    WHERE state = 'waiting' AND due_at IS NULL;
CREATE INDEX frontier_timed ON frontier (portal, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX frontier_settled ON frontier (portal, state, dated) WHERE state <> 'waiting';

CREATE TABLE crawls (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    portal text NOT NULL,
    kind text NOT NULL,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    found integer NOT NULL DEFAULT 0,
    stored integer NOT NULL DEFAULT 0,
    revised integer NOT NULL DEFAULT 0,
    -- Pages by reason code.
    skipped jsonb NOT NULL DEFAULT '{}',
    errors integer NOT NULL DEFAULT 0,
    fallback integer NOT NULL DEFAULT 0,
    trouble text,
    detail text NOT NULL DEFAULT ''
);
CREATE INDEX crawls_by_portal ON crawls (portal, id);

CREATE TABLE raw_pages (
    portal text NOT NULL,
    key text NOT NULL,
    url text NOT NULL,
    fetched_at timestamptz NOT NULL,
    -- UTF-8, compressed with Zstandard.
    html bytea NOT NULL,
    PRIMARY KEY (portal, key)
);
ALTER TABLE raw_pages ALTER html SET STORAGE EXTERNAL;
