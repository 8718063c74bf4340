"""Records, all SQL, migrations and the private PostgreSQL server."""
