"""What each page shows, as plain functions of a connection and a visit."""
