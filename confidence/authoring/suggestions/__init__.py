"""The smallest edits to a rule file that make a failing case pass, and break no other."""
