"""From files to conversations: one module a format."""
