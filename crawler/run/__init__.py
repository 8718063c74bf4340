"""Running a crawl: its process, its loop over the frontier, and storing what it fetched."""
