"""Trains the detector of faces, people and writing. See docs/model.md."""
