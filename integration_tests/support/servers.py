"""What the engines' servers share."""

import contextlib
import socket
import time


class MissingEngine(Exception):
    pass


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


def wait_for_port(port, seconds=120):
    for _ in range(seconds):
        with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(1)
    raise MissingEngine(f"nothing listens on port {port}.")
