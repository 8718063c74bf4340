"""The web server around the pages: its guards, and the files that it sends."""
