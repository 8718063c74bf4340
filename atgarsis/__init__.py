"""Entry points and wiring: settings, commands, file imports, the worker and the demo."""
