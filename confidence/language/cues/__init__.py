"""Cues: what a message does, such as asking, objecting or winding up."""
