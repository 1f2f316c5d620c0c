"""Rule files: reading them, running them and reasoning about them."""
