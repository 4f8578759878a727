"""Where to listen, and the addresses by which a phone can get there."""

import asyncio
import errno
import ipaddress
import re
import socket
from collections.abc import AsyncIterator
from contextlib import suppress

import ifaddr

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
# Containers, virtual machines and tunnels, as Linux, macOS and Windows name their adapters.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|lx[cd]|cni|podman|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|hyper-v|vethernet|wsl|vpn|wireguard|wintun|tailscale|zerotier|hamachi",
    re.IGNORECASE,
)
_PORTS_TRIED = 10
SECONDS_BETWEEN_READINGS = 3.0


def network_addresses() -> dict[str, str]:
    """Map this machine's IPv4 addresses to their adapters' names, with the likeliest for a phone first."""
    adapter_names = {}
    for adapter in ifaddr.get_adapters():
        for address in adapter.ips:
            if isinstance(address.ip, str) and not address.ip.startswith("127."):
                adapter_names[address.ip] = adapter.nice_name

    def rank(ip: str) -> tuple[bool, ...]:
        is_unconfigured = ip.startswith("169.254.")
        is_virtual = bool(_VIRTUAL.search(adapter_names[ip]))
        is_home_network = ip.startswith("192.168.")
        return is_unconfigured, is_virtual, not is_home_network

    return {ip: adapter_names[ip] for ip in sorted(adapter_names, key=rank)}


def addresses_for(host: str) -> dict[str, str]:
    """Map the addresses that reach a server on `host` to their adapters' names. A phone cannot open 0.0.0.0."""
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            return network_addresses() or {LOOPBACK: ""}
    return {host: ""}


async def changed_addresses(host: str, known: dict[str, str]) -> AsyncIterator[dict[str, str]]:
    """Yield the addresses of a server on `host` whenever they change, as when the machine joins a network."""
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_READINGS)
        with suppress(OSError):
            addresses = await asyncio.to_thread(addresses_for, host)
            if addresses != known:
                known = addresses
                yield addresses


def link(address: str, port: int, token: str | None) -> str:
    """Write the URL of a page."""
    host = f"[{address}]" if ":" in address else address
    root = f"http://{host}:{port}/"
    if not token:
        return root
    return f"{root}{token}/"


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket, for IPv4 or IPv6. Raises OSError."""
    if ":" not in host:
        return socket.create_server((host, port))
    return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")


def listen_near(host: str, port: int) -> socket.socket:
    """Listen on this port, or if it is taken, on one of the next few, or else on any."""
    for candidate in range(port, min(port + _PORTS_TRIED, 65536)):
        try:
            return listen(host, candidate)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    return listen(host, 0)
