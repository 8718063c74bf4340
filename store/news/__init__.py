"""Articles, their stories and the tracked companies."""
