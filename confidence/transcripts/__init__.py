"""From chat messages and files to narrative turns."""
