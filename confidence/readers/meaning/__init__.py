"""The `meaning` reader: what `text` finds, and a sentence embedding of each message."""
