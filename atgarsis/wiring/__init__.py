"""From settings to the database, crawls, alerts and tone tools that the other packages are handed."""
