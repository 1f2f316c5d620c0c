"""Chat messages, in whichever shape a host has them, reduced to one form."""
