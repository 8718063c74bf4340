-- Tool versions.
ALTER TABLE tool_versions
    ADD COLUMN stage text NOT NULL DEFAULT 'tone',
    ADD COLUMN state text CHECK (state IN ('shown', 'next', 'discarded')),
    ADD COLUMN in_use boolean NOT NULL DEFAULT true,
    ADD COLUMN complete boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT tool_versions_tool_version_key;
UPDATE tool_versions SET state = CASE WHEN shown THEN 'shown' ELSE 'next' END, complete = true;
ALTER TABLE tool_versions DROP COLUMN shown, ALTER COLUMN state SET NOT NULL, ALTER COLUMN stage DROP DEFAULT;
CREATE UNIQUE INDEX tool_versions_by_version ON tool_versions (stage, tool, version) WHERE state <> 'discarded';
CREATE UNIQUE INDEX tool_versions_by_state ON tool_versions (stage, tool, state) WHERE state <> 'discarded';
COMMENT ON TABLE tool_versions IS 'The versions of the tools that label passages.';
COMMENT ON COLUMN tool_versions.stage IS 'The stage whose tasks it does.';
COMMENT ON COLUMN tool_versions.state IS
    'Figures use the shown version. The next one is scoring the archive. A discarded one is being deleted.';
COMMENT ON COLUMN tool_versions.in_use IS 'The settings name the tool, so new articles are queued for it.';
COMMENT ON COLUMN tool_versions.complete IS 'Every mention has a row in counts for it, scored or not.';
COMMENT ON COLUMN tool_versions.to_rescore IS 'How many articles the shown version had scored when this one came.';

-- One work queue takes the place of unmatched, attempts and the queue flags of counts.
CREATE TABLE tasks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stage text NOT NULL,
    tool_version integer REFERENCES tool_versions ON DELETE CASCADE,
    article bigint NOT NULL REFERENCES articles,
    published timestamptz NOT NULL,
    claim bigint,
    tries integer NOT NULL DEFAULT 0,
    error jsonb,
    set_aside boolean NOT NULL DEFAULT false,
    blocks_switch boolean NOT NULL DEFAULT false,
    UNIQUE (article, stage, tool_version)
);
INSERT INTO tasks (stage, article, published) SELECT 'match', article, published FROM unmatched ORDER BY id;
INSERT INTO tasks (stage, tool_version, article, published, tries, error, set_aside, blocks_switch)
SELECT 'tone', tool_version, article, max(published), coalesce(max(tries), 0), to_jsonb(max(error)),
       bool_and(flags & 1 = 0), bool_or(flags & 512 <> 0)
FROM counts LEFT JOIN attempts USING (tool_version, article)
WHERE flags & 3 <> 0 GROUP BY tool_version, article;
DROP TABLE unmatched, attempts;
CREATE INDEX tasks_by_queue ON tasks (stage, coalesce(tool_version, 0), set_aside, published);
CREATE INDEX tasks_blocking_switch ON tasks (stage, coalesce(tool_version, 0), set_aside) WHERE blocks_switch;
COMMENT ON TABLE tasks IS
    'The work queue of every stage. A task with no tool version may be duplicated, so that adding one never waits.';
COMMENT ON COLUMN tasks.claim IS 'The key of an advisory lock. A worker has the task for as long as it holds that lock.';
COMMENT ON COLUMN tasks.tries IS 'Counted before the work, so that a try also counts when the process dies.';
COMMENT ON COLUMN tasks.error IS 'Of the last try. Null if the process died in it.';
COMMENT ON COLUMN tasks.blocks_switch IS 'The shown version has scored the article, so the next one takes over only after it.';

-- Tones become one kind of label.
DELETE FROM tones WHERE tool_version NOT IN (SELECT id FROM tool_versions);
ALTER TABLE tones RENAME TO labels;
ALTER TABLE labels RENAME COLUMN tone TO value;
ALTER TABLE labels
    ADD COLUMN kind text NOT NULL DEFAULT 'tone',
    ADD COLUMN details jsonb,
    DROP CONSTRAINT tones_pkey,
    DROP CONSTRAINT tones_tone_check,
    ADD PRIMARY KEY (tool_version, passage, kind),
    ADD FOREIGN KEY (tool_version) REFERENCES tool_versions ON DELETE CASCADE,
    ADD CONSTRAINT labels_tone_check CHECK (kind <> 'tone' OR value BETWEEN -1 AND 1);
ALTER TABLE labels ALTER COLUMN kind DROP DEFAULT;
COMMENT ON TABLE labels IS 'What a tool version said of a passage. A passage is a hash of a text and its marked words.';
COMMENT ON COLUMN labels.value IS 'The class. For tone: -1, 0 or 1.';
COMMENT ON COLUMN labels.details IS 'For a kind that needs more than a class, such as the span of a quote.';

-- Counts get a column for each flag. They are written anew, because an update would leave the table half empty.
CREATE TEMPORARY TABLE old_counts ON COMMIT DROP AS TABLE counts;
DROP TABLE counts;
CREATE TABLE counts (
    article bigint NOT NULL,
    story bigint NOT NULL,
    company integer NOT NULL,
    tool_version integer NOT NULL,
    day date NOT NULL,
    f integer NOT NULL, u integer NOT NULL, n integer NOT NULL,
    about_f integer NOT NULL, about_u integer NOT NULL, about_n integer NOT NULL,
    tool_f integer NOT NULL, tool_u integer NOT NULL,
    tool_about_f integer NOT NULL, tool_about_u integer NOT NULL,
    pending boolean NOT NULL,
    set_aside boolean NOT NULL,
    passing boolean NOT NULL,
    sponsored boolean NOT NULL,
    paywalled boolean NOT NULL,
    press_release boolean NOT NULL,
    excluded boolean NOT NULL,
    not_this_company boolean NOT NULL,
    corrected boolean NOT NULL,
    portal text NOT NULL
);
INSERT INTO counts
SELECT article, story, company, tool_version, day,
       f, u, n, about_f, about_u, about_n, tool_f, tool_u, tool_about_f, tool_about_u,
       flags & 1 <> 0, flags & 2 <> 0, flags & 4 <> 0, flags & 8 <> 0, flags & 16 <> 0, flags & 32 <> 0,
       flags & 64 <> 0, flags & 128 <> 0, flags & 256 <> 0, portal
FROM old_counts ORDER BY tool_version, day;
ALTER TABLE counts
    ADD PRIMARY KEY (article, company, tool_version),
    ADD FOREIGN KEY (article, company) REFERENCES mentions ON DELETE CASCADE,
    ADD FOREIGN KEY (tool_version) REFERENCES tool_versions ON DELETE CASCADE;
CREATE INDEX counts_by_company ON counts (company, tool_version, day);
CREATE INDEX counts_by_day ON counts (tool_version, day);
CREATE INDEX counts_unscored ON counts (tool_version) WHERE pending OR set_aside;
COMMENT ON TABLE counts IS 'What the pages read: a row for each mention and tool version, derived from the other tables.';
COMMENT ON COLUMN counts.f IS 'With u and n: the positive, negative and neutral sentences of the whole article.';
COMMENT ON COLUMN counts.about_f IS 'With about_u and about_n: the same for the sentences about the company.';
COMMENT ON COLUMN counts.tool_f IS 'The tool_ columns are before corrections. The neutral ones follow from the totals.';

-- An import indexes its words before it takes the lock under which it adds and revises the articles.
ALTER TABLE article_words
    ALTER CONSTRAINT article_words_article_fkey DEFERRABLE INITIALLY DEFERRED,
    ADD COLUMN entry bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT article_words_pkey,
    ADD PRIMARY KEY (article, entry);
COMMENT ON COLUMN article_words.entry IS
    'Tells the new words from the old inside the transaction that revises an article.';
ALTER TABLE copies ADD FOREIGN KEY (article) REFERENCES articles, ADD FOREIGN KEY (copy) REFERENCES articles;

ALTER TABLE bands RENAME TO minhash_bands;
ALTER INDEX bands_by_value RENAME TO minhash_bands_by_value;
ALTER INDEX bands_by_article RENAME TO minhash_bands_by_article;
ALTER TABLE reaches RENAME TO correction_targets;
ALTER INDEX reaches_pkey RENAME TO correction_targets_pkey;
ALTER TABLE correction_targets RENAME CONSTRAINT reaches_company_fkey TO correction_targets_company_fkey;
ALTER TABLE correction_targets RENAME CONSTRAINT reaches_correction_fkey TO correction_targets_correction_fkey;
ALTER TABLE alerts RENAME COLUMN letter TO message;
ALTER TABLE workers RENAME COLUMN trouble TO error;
ALTER TABLE crawls RENAME COLUMN trouble TO failure;
ALTER TABLE sources RENAME COLUMN fault TO failure;
ALTER TABLE sightings RENAME TO alerts_last_seen;
ALTER INDEX sightings_pkey RENAME TO alerts_last_seen_pkey;

-- For readers of schema.sql.
COMMENT ON TABLE articles IS 'Every article, crawled or imported.';
COMMENT ON TABLE article_words IS
    'The unstemmed words of each article, for search and for finding a new company''s history.';
COMMENT ON TABLE minhash_bands IS 'Where to look for an article''s copies.';
COMMENT ON TABLE copies IS 'Pairs of copies, in both directions. A story is what they connect.';
COMMENT ON TABLE companies IS 'The tracked and the archived companies.';
COMMENT ON TABLE sentences IS 'The sentences of each article that mentions a company.';
COMMENT ON TABLE mentions IS 'Where an article refers to a company.';
COMMENT ON TABLE corrections IS 'Analysts'' corrections. Rows are only ever added: an undo is a row too.';
COMMENT ON TABLE correction_targets IS
    'The companies toward which a sentence''s correction held under an earlier tool version, and so still does.';
COMMENT ON TABLE coding_items IS 'The texts that the team codes.';
COMMENT ON TABLE codes IS 'Of a coder''s codes for one item, the latest holds.';
COMMENT ON TABLE reports IS 'Reports, as they were issued.';
COMMENT ON TABLE portals IS 'A copy of the portal definitions, for the dashboard.';
COMMENT ON TABLE covered_days IS 'Days whose listings were read and whose articles were fetched.';
COMMENT ON TABLE crawl_states IS 'What one crawl of a portal leaves for the next.';
COMMENT ON TABLE robots_files IS 'Each host''s robots.txt, as last fetched.';
COMMENT ON TABLE sources IS 'Feeds, sitemaps and section pages, as last read.';
COMMENT ON TABLE frontier IS 'Every page that a source has listed, and what became of it.';
COMMENT ON TABLE crawls IS 'One row for each crawl of a portal.';
COMMENT ON TABLE raw_pages IS 'Fetched pages, kept for a while so that they can be extracted again.';
COMMENT ON TABLE alerts IS 'The outbox. An alert''s key names its occasion, so that none is raised twice.';
COMMENT ON TABLE deliveries IS 'How each alert fared on each channel.';
COMMENT ON TABLE alerts_last_seen IS 'When each thing that alerts watch was last seen.';
COMMENT ON TABLE runs IS 'The worker''s scheduled jobs.';
COMMENT ON TABLE requests IS 'Work that the dashboard has asked of the worker.';
COMMENT ON TABLE workers IS 'The heartbeat of each running worker.';

ANALYZE counts, tasks, labels, tool_versions;
