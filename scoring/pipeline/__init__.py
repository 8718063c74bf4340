"""The stages from an article to its counts: ingest, link, match, score, count, and rescore with a new version."""
