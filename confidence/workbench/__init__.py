"""The workbench: a page for seeing conversations and editing rules, and the routes behind it.

The page holds the draft of the rules as text, and sends it with each question. Every answer comes from the
functions that the commands and the service use.
"""
