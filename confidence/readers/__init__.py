"""From chat messages to turns. A reader decides nothing."""
