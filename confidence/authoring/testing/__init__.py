"""Cases: what the author of a rule file expects of it, written as data beside it."""
