"""Where check() waits for its relays. The tool starts a new one after an error."""

import contextlib
import os
import secrets
import socket
import subprocess
from collections.abc import Iterator

POLL_SECONDS = 0.05


class InheritedSocket:
    """The tool and its relays inherit one end of a pair, and each relay sends a socket over it."""

    def __init__(self) -> None:
        self.ours, self.theirs = socket.socketpair()
        self.ours.setblocking(True)  # Whatever socket.setdefaulttimeout() says.
        self.theirs.setblocking(True)
        self.inherited = [self.theirs.fileno()]
        self.address = str(self.theirs.fileno())

    def connections(self, tool: subprocess.Popen[bytes]) -> Iterator[socket.socket]:
        self.theirs.close()  # The pair then closes when the tool ends.
        while descriptors := socket.recv_fds(self.ours, 1, 1)[1]:
            os.set_inheritable(descriptors[0], False)
            connection = socket.socket(fileno=descriptors[0])
            connection.setblocking(True)
            yield connection

    def close(self) -> None:
        self.ours.close()
        self.theirs.close()


class LoopbackPort:
    """For Windows, which cannot send sockets. Anyone can connect, so a relay first gives a key."""

    def __init__(self) -> None:
        self.server = socket.create_server(("127.0.0.1", 0))
        self.server.settimeout(POLL_SECONDS)
        self.key = secrets.token_hex()
        self.inherited: list[int] = []
        self.address = f"{self.server.getsockname()[1]} {self.key}"

    def connections(self, tool: subprocess.Popen[bytes]) -> Iterator[socket.socket]:
        while tool.poll() is None:
            try:
                connection, _ = self.server.accept()
            except TimeoutError:
                continue
            if self.gives_key(connection):
                yield connection
            else:
                connection.close()

    def gives_key(self, connection: socket.socket) -> bool:
        connection.settimeout(5)
        with contextlib.suppress(OSError):
            given = connection.recv(len(self.key))
            connection.settimeout(None)
            return secrets.compare_digest(given, self.key.encode())
        return False

    def close(self) -> None:
        self.server.close()
