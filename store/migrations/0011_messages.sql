-- What the worker leaves for the dashboard is {"code": ..., "arguments": {...}}, so that each reader gets it translated.
-- Text stored before becomes a JSON string, which is shown as it is.
ALTER TABLE requests ALTER outcome TYPE jsonb USING to_jsonb(outcome);
ALTER TABLE workers ALTER trouble TYPE jsonb USING to_jsonb(trouble);
ALTER TABLE crawl_states
    ALTER detail DROP DEFAULT,
    ALTER detail TYPE jsonb USING to_jsonb(detail),
    ALTER detail SET DEFAULT '""';
