"""The worker's runs, the requests made of it, and its alerts."""
