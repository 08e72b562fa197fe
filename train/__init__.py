"""Trains the subject model. See docs/model.md."""
