"""Find the key that belongs to an address, and keep it out of sight."""

import os
import re
from contextlib import suppress
from importlib import import_module

from httpx2 import URL, InvalidURL

from reactkit.connection.errors import ConnectError
from reactkit.connection.target import Target, parse_address
from reactkit.connection.vendors import VENDORS, Vendor, is_loopback
from reactkit.host import in_colab, on_binder

SHORTEST_SECRET = 16  # a shorter key may be a plain word, such as "ollama", that a reply can hold


class Key:
    """A secret, and the name of the place that it came from. Only that name is ever shown."""

    def __init__(self, secret: str = "", source: str = "") -> None:
        self.secret, self.source = secret.strip().strip("\"'\ufeff"), source
        if not re.fullmatch(r"[!-~]*", self.secret):
            raise ConnectError(f"The key in {source} has a space or odd character: copy it again.")
        # JSON and URLs may escape punctuation.
        spellings = (
            c if c.isalnum() else rf"(?:\\?{re.escape(c)}|(?i:(?:\\u00|%){ord(c):x}))"
            for c in self.secret
        )
        self._pattern = "".join(spellings).encode()
        if len(self.secret) < SHORTEST_SECRET:
            self._pattern = rb"(?<![a-z])%s(?![a-z])" % self._pattern  # not inside another word

    def __bool__(self) -> bool:
        return bool(self.secret)

    def __repr__(self) -> str:
        return f"<Key from {self.source}>"

    def hide_in_error(self, text: bytes) -> bytes:
        return re.sub(self._pattern, b"[key]", text) if self else text

    def hide_in_reply(self, text: bytes) -> bytes:
        return self.hide_in_error(text) if len(self.secret) >= SHORTEST_SECRET else text


def key_for(target: Target, api_key: str | None) -> Key:
    """The key to send to this target. It is empty if a server of the learner's own needs none."""
    key = Key(api_key, "api_key=") if api_key else _stored_key(target)
    if (key or target.vendor.key_variable) and on_binder():
        raise ConnectError(
            "A key is not safe on a public Binder, so use the toy here, "
            "and real models on your own computer or in Colab."
        )
    if key:
        _check_destination(key, target.url)
    elif variable := target.vendor.key_variable:
        where = (
            f"add {variable} to Colab's secrets (the key icon), and give this notebook access"
            if in_colab()
            else f"set {variable} in your terminal, and start Jupyter again from there"
        )
        raise ConnectError(f"{target.vendor.name} needs a key: {where}.")
    return key


def _stored_key(target: Target) -> Key:
    if variable := target.vendor.key_variable:
        _check_not_redirected(target.vendor)
        return _read(variable)
    paired = os.environ.get("REACTKIT_BASE_URL", "").strip()
    if paired and parse_address(paired) == target.url:
        return _read("REACTKIT_API_KEY")
    return Key()


def _read(variable: str) -> Key:
    secret = os.environ.get(variable, "")
    if not secret and in_colab():
        with suppress(Exception):  # no such secret, or no access: the same advice covers both
            secret = import_module("google.colab.userdata").get(variable) or ""
    return Key(secret, variable)


def _check_not_redirected(vendor: Vendor) -> None:
    """With OPENAI_BASE_URL set to a gateway, OPENAI_API_KEY is most likely the gateway's key."""
    variable = vendor.key_variable.replace("API_KEY", "BASE_URL")
    address = os.environ.get(variable, "").strip()
    if address and not _is_at(vendor, address):
        raise ConnectError(
            f"{variable} points away from {vendor.name}, so {vendor.key_variable} may be another "
            f"service's key: unset {variable}, or pass both base_url= and api_key=."
        )


def _is_at(vendor: Vendor, address: str) -> bool:
    try:
        return vendor.owns(URL(address))
    except InvalidURL:  # its message would quote the address, which may hold a password
        return False


def _check_destination(key: Key, url: URL) -> None:
    for vendor in VENDORS.values():
        if key.secret.startswith(vendor.key_prefixes) and not vendor.owns(url):
            raise ConnectError(
                f"The key in {key.source} belongs to {vendor.name}, and is sent only there: "
                f"use the key that {url.host} gave you."
            )
    if url.scheme == "http" and not is_loopback(url):
        raise ConnectError(f"Anyone on the way to {url.host} could read the key: use https.")
