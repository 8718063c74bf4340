"""The worker: it crawls on a schedule, scores what is pending, and does what the dashboard asks for."""
