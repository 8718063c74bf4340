"""The stages from an article to its counts: ingest, match, score, count, and rescore with a new tool version."""
