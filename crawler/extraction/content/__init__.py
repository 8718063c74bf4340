"""Finding an article's title, text, date and labels in a page."""
