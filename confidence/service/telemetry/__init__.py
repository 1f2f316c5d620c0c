"""What the service tells monitoring systems."""
