"""Finding article addresses in feeds, sitemaps and section pages."""
