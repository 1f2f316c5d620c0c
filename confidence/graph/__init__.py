"""The situation graph: what a case holds, how it changes, and how it is told. Nothing here calls a model."""
