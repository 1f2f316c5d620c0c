"""From what a store holds of an experiment to effects, checks and a verdict."""
