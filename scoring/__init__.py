"""From articles to figures: sentences, stories, mentions, tones, indices and validation."""
