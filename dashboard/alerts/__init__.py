"""Alerts by e-mail and webhook: `watching` puts them in the outbox, and `outbox` sends them."""
