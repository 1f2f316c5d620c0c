"""One adapter a message shape. To add a shape, write its module and list it here.

Hosts mix shapes, even within a message, so no shape is chosen: every adapter reads what it knows.
"""

from . import anthropic, openai_chat, openai_responses

ADAPTERS = (openai_chat.ADAPTER, openai_responses.ADAPTER, anthropic.ADAPTER)
