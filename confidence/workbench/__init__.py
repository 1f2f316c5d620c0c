"""The workbench: a page for finding troubled conversations and editing rules, and the routes behind it.

The draft of the rules and the open conversations are held here, once, for every tab. The page only shows them
and asks for changes. Every answer comes from the functions that the commands and the service use.
"""
