"""PostgreSQL itself: connections, locks, migrations, dumps and the private server."""
