"""The addresses at which phones may reach this computer, the likeliest first."""

import socket
import time
from collections.abc import Iterable, Mapping
from functools import lru_cache
from ipaddress import IPv4Address

import ifaddr
from flask import current_app

# Parts of the names that systems give to adapters that lead to no classroom.
_MACHINES = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v", "wsl")
_TUNNELS = (
    *("tun", "tap", "wg", "wt0", "zt", "gpd", "vpn", "ppp", "ipsec", "wireguard", "tailscale", "zerotier", "hamachi"),
    *("pangp", "globalprotect", "forti", "cisco", "anyconnect", "juniper", "pulse secure", "ivanti", "check point"),
    *("sonicwall", "sophos", "zscaler", "citrix", "f5 networks", "warp", "nordlynx", "mullvad", "proton", "surfshark"),
)
VIRTUAL = _MACHINES + _TUNNELS
WIRELESS = ("wl", "wi-fi", "wifi", "wireless", "en0")
EVERY_ADDRESS = ("0.0.0.0", "::")
OWN_ADDRESS = "127.0.0.1"  # Not localhost, for which Windows tries IPv6 first, and waits.


def phone_addresses() -> list[str]:
    """What a pupil may type, with no slash at the end."""
    config = current_app.config
    if config["ANNO_PUBLIC_URL"]:
        return [config["ANNO_PUBLIC_URL"]]
    host = config["ANNO_HOST"]
    hosts = local_addresses() if host in EVERY_ADDRESS else [host_in_url(host)]
    port = "" if config["ANNO_PORT"] == 80 else f":{config['ANNO_PORT']}"
    return [f"http://{one}{port}" for one in hosts]


def is_hosted(settings: Mapping[str, object]) -> bool:
    """Whether this is a school's server, and not somebody's own computer."""
    return bool(settings.get("ANNO_PUBLIC_URL") or settings.get("ANNO_DATABASE_URL"))


def host_in_url(host: str) -> str:
    is_ipv6 = ":" in host
    return f"[{host}]" if is_ipv6 else host


def local_addresses() -> list[str]:
    """At most a second old, since a laptop changes network."""
    return list(_addresses_at(int(time.monotonic())))


@lru_cache(maxsize=1)
def _addresses_at(_second: int) -> list[str]:
    return ranked(adapters(), _routed())


def adapters() -> list[tuple[str, str]]:
    """At most a second old: the lobby asks at every join."""
    return _adapters_at(int(time.monotonic()))


@lru_cache(maxsize=1)
def _adapters_at(_second: int) -> list[tuple[str, str]]:
    """Each IPv4 address with its adapter's names. On Windows one is the maker's, and one is for people."""
    found = [(adapter.nice_name, ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    return [(f"{name} {ip.nice_name}", ip.ip) for name, ip in found if isinstance(ip.ip, str)]


def is_virtual(name: str) -> bool:
    return any(part in name.lower() for part in VIRTUAL)


def is_tunnel(name: str) -> bool:
    return any(part in name.lower() for part in _TUNNELS)


def ranked(adapters: Iterable[tuple[str, str]], routed: str | None) -> list[str]:
    def doubt(adapter: tuple[str, str]) -> tuple[bool, ...]:
        name, written = adapter
        address = IPv4Address(written)
        wireless = any(part in name.lower() for part in WIRELESS)
        return address.is_link_local, is_virtual(name), written != routed, not wireless, not address.is_private

    return [address for _, address in sorted(adapters, key=doubt) if not IPv4Address(address).is_loopback]


def _routed() -> str | None:
    """The address that the system's default route leaves from. Connecting a UDP socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # Reserved for documentation: no such host exists.
        except OSError:
            return None
        return str(probe.getsockname()[0])
