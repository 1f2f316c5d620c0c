"""From an experiment file to a `Definition`."""
