"""The work queues, and what scoring makes of articles: mentions, labels and counts."""
