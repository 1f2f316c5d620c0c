"""The contracts between the layers, as data."""
