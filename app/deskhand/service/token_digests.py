"""Tokens of which only a digest is stored: those of webhooks and paired devices, and the codes that pair one."""

import hashlib
import secrets


def new_token() -> tuple[str, str]:
    """Returns a token and its digest."""
    return (token := secrets.token_urlsafe(32)), digest_of(token)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
