"""Describes where an investigation is. It reads the narrative alone, and never says what to do."""
