"""Tables as files, by the same code for the command line, the dashboard's downloads and the nightly folder.

Rows are produced while a table is written. Build and write it inside `store.postgres.connection.snapshot`.
"""
