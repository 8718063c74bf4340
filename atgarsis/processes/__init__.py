"""The long-running processes: starting, watching and stopping them, and their logs."""
