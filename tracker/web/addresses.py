"""Where to listen, and the addresses by which a phone can get there."""

import errno
import ipaddress
import re
import socket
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


def network_addresses() -> dict[str, str]:
    """Each with its adapter's name: real adapters first, and among them the usual home networks."""
    found = {
        each.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not each.ip.startswith("127.")
    }

    def rank(ip: str) -> tuple[bool, ...]:
        return ip.startswith("169.254."), bool(_VIRTUAL.search(found[ip])), not ip.startswith("192.168.")

    return {ip: found[ip] for ip in sorted(found, key=rank)}


def addresses_for(host: str) -> dict[str, str]:
    """“Every interface” is not an address that a phone can open."""
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            return network_addresses() or {LOOPBACK: ""}
    return {host: ""}


def link(address: str, port: int, token: str | None) -> str:
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/{f'{token}/' if token else ''}"


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError."""
    if ":" not in host:
        return socket.create_server((host, port))
    return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")


def listen_near(host: str, port: int) -> socket.socket:
    """On this port, or if it is taken, on one of the next, or else on any."""
    for each in range(port, min(port + _PORTS_TRIED, 65536)):
        try:
            return listen(host, each)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    return listen(host, 0)
