"""From what the learner wrote, in the call or the environment, to one model at one address."""

import os
import re
import warnings
from dataclasses import dataclass

from httpx2 import URL, InvalidURL

from reactkit.connection.errors import ConnectError
from reactkit.connection.vendors import PROTOCOLS, TOY, VENDORS, Vendor
from reactkit.host import under_pytest


@dataclass(frozen=True, slots=True)
class Target:
    vendor: Vendor
    url: URL
    model: str
    protocol: str


def choose(model: str | None, protocol: str, base_url: str | None) -> Target:
    if protocol not in PROTOCOLS:
        raise ValueError(f"No protocol is named {protocol!r}. Choose from: {', '.join(PROTOCOLS)}.")
    name = (model or os.environ.get("REACTKIT_MODEL", "")).strip()
    if _is_toy(name) and not base_url:
        return _toy(protocol, name)
    if _toy_only():
        if model and "REACTKIT_TOY_ONLY" not in os.environ:
            warning = "Under pytest, connect() gives the toy. REACTKIT_TOY_ONLY=0 lifts that."
            warnings.warn(warning, stacklevel=3)
        return _toy(protocol)
    if not name:
        raise ConnectError('Name the model too, as in connect("NAME", base_url=...).')
    if name.startswith(("sk-", "AIza")):
        raise ConnectError("That looks like a key, not a model's name: delete it from your code.")

    # REACTKIT_BASE_URL is the address of REACTKIT_MODEL, and of a name that does not give its own.
    if not base_url and not (model and name.partition("/")[0] in VENDORS):
        base_url = os.environ.get("REACTKIT_BASE_URL", "").strip()
    vendor, name = _at_address(name, parse_address(base_url)) if base_url else _by_name(name)
    if protocol not in vendor.protocols:
        raise ConnectError(
            f'{vendor.name} does not speak the "{protocol}" protocol, so choose one of '
            f'{", ".join(vendor.protocols)}, or use connect("toy", protocol="{protocol}").'
        )
    return Target(vendor, parse_address(base_url or vendor.address), name, protocol)


def parse_address(address: str) -> URL:
    # The address is never quoted in an error, because people put keys in addresses.
    try:
        url = URL(address.strip().rstrip("/"))
    except InvalidURL:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ConnectError("Write the address in full, as in http://127.0.0.1:8080/v1.")
    if url.userinfo or url.query:
        raise ConnectError("Take the password or query out of the address, and pass api_key=.")
    return url


def _is_toy(name: str) -> bool:
    return name in ("", "toy") or name.startswith("toy-")


def _toy_only() -> bool:
    """Builds and grading set REACTKIT_TOY_ONLY. Tests need not."""
    if chosen := os.environ.get("REACTKIT_TOY_ONLY"):
        return chosen != "0"
    return under_pytest()


def _toy(protocol: str, name: str = "") -> Target:
    if name in ("", "toy"):
        name = "toy-reasoning" if protocol in ("responses", "messages") else "toy"
    return Target(TOY, URL(TOY.address), name, protocol)


def _by_name(name: str) -> tuple[Vendor, str]:
    prefix, _, rest = name.partition("/")
    if vendor := VENDORS.get(prefix):
        if not (model := rest or vendor.default_model):
            raise ConnectError(f'Name one of {vendor.name}\'s models, as in "{prefix}/NAME".')
        return vendor, model
    for vendor in VENDORS.values():
        if vendor.model_pattern and re.match(vendor.model_pattern, name):
            return vendor, name
    raise ConnectError(
        f"Say where this model runs: pass base_url=, or start its name with one of "
        f"{', '.join(f'{prefix}/' for prefix in VENDORS)}."
    )


def _at_address(name: str, url: URL) -> tuple[Vendor, str]:
    """Only the address says whose server this is: "openai/NAME" is also a name on OpenRouter."""
    named = VENDORS.get(name.partition("/")[0])
    owner = next((v for v in VENDORS.values() if v.key_variable and v.owns(url)), None)
    if named and (named is owner or (named.start_command and not owner)):
        return _by_name(name)
    return owner or Vendor("the server"), name
