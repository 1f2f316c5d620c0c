"""Fixed phrases, and the signs that they give of what a sentence is doing."""
