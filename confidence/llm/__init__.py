"""Language models, behind one small contract. httpx is loaded only when a request is sent."""

from .provider import ModelError, Provider, Request
from .settings import configured_provider, make_provider

__all__ = ["ModelError", "Provider", "Request", "configured_provider", "make_provider"]
