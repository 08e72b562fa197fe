"""Trains the subject model and the detector. See docs/model.md."""
