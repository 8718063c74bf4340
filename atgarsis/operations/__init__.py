"""Work on an installation as a whole: status, backups, article imports and nightly exports."""
