"""Alerts by e-mail and webhook: `triggers` puts them in the outbox, and `outbox` sends them."""
