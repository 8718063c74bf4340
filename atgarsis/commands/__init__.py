"""The commands, one module per area. Each imports its heavy libraries only when it runs, so `--help` is quick."""
