-- Monthly reports, as they were sent.
CREATE TABLE reports (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    company integer NOT NULL REFERENCES companies,
    month date NOT NULL,
    language text NOT NULL,
    number integer NOT NULL,
    -- False if it was made before the month was over.
    complete boolean NOT NULL,
    tool text NOT NULL,
    -- The portals, switches and rivals that were asked for.
    filters text NOT NULL,
    file_name text NOT NULL,
    made_by text NOT NULL,
    made_at timestamptz NOT NULL,
    html text NOT NULL,
    UNIQUE (company, month, language, number)
);
CREATE TRIGGER reports_are_kept BEFORE UPDATE OR DELETE ON reports
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The outbox. An alert's key names its occasion, so that none is raised twice.
CREATE TABLE alerts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text NOT NULL UNIQUE,
    raised_at timestamptz NOT NULL,
    letter jsonb NOT NULL
);

CREATE TABLE deliveries (
    alert bigint NOT NULL REFERENCES alerts,
    -- An e-mail address, or "webhook": a webhook's address is a secret, and is never stored.
    channel text NOT NULL,
    -- "unconfirmed" is set as the message leaves, and stays if the process dies before the answer.
    state text NOT NULL CHECK (state IN ('waiting', 'unconfirmed', 'sent', 'abandoned')),
    tries integer NOT NULL DEFAULT 0,
    due_at timestamptz NOT NULL,
    error text,
    PRIMARY KEY (alert, channel)
);
CREATE INDEX deliveries_waiting ON deliveries (due_at) WHERE state = 'waiting';

-- When each watched thing was last seen: a company's spike, a portal failing, the news that the brief has told.
CREATE TABLE sightings (
    subject text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);
