"""What the dimensions look at, kept up to date so that a turn's cost does not grow."""
