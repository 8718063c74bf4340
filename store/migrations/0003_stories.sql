-- Where to look for an article's copies. The high bits of a band are the period in which the article was published,
-- so that writing and reading touch one small part of the index however old the database is.
CREATE TABLE bands (
    band bigint NOT NULL,
    published timestamptz NOT NULL,
    article bigint NOT NULL
);
CREATE INDEX bands_by_value ON bands (band, published, article);
CREATE INDEX bands_by_article ON bands (article);

-- Pairs found to be copies, in both directions. A story is what they connect.
CREATE TABLE copies (
    article bigint NOT NULL,
    copy bigint NOT NULL,
    PRIMARY KEY (article, copy)
);
