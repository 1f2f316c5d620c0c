"""What plain text can show without a model. Every step is linear in the length of the text."""
