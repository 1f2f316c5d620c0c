"""Tools for whoever writes rules: check, diff, explain and test."""
