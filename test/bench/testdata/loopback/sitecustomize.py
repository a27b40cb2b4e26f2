"""Keeps a Python peer on this machine: at start, it would otherwise download API specifications."""

import socket
import sys


def refuse_other_hosts(event: str, args: tuple) -> None:
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", "localhost"):
        raise socket.gaierror("the benchmark allows loopback only")


sys.addaudithook(refuse_other_hosts)
