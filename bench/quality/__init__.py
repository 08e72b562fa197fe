"""Scores results against subject masks. `make quality` runs it; docs/quality.md has the figures."""
