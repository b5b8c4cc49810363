"""A PostgreSQL server on loopback, with its files in a scratch folder."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.servers import MissingEngine, free_ports

USER = "feature_audit"
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",
    # Not UTC, so that SQL that leans on the session's zone fails.
    "timezone": "America/Los_Angeles",
}


def program(name):
    """Debian keeps the server's programs off PATH."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        raise MissingEngine(f"{name} is not on PATH. Install PostgreSQL 15 or later.")
    return found


@contextlib.contextmanager
def running():
    """Yields the port."""
    # The server refuses to run as root.
    owner = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="feature_audit_postgres_") as folder:
        if owner:
            shutil.chown(folder, owner)

        def run(name, *arguments):
            command = [program(name), "--pgdata", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        [port] = free_ports(1)
        # A language's order, as most databases have, so that SQL that leans on the collation fails.
        locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US"]
        run("initdb", "--no-sync", "--auth=trust", f"--username={USER}", *locale)
        options = " ".join(f"-c {name}='{value}'" for name, value in {**SETTINGS, "port": port}.items())
        run("pg_ctl", "start", "--wait", "--log", "server.log", "--options", options)
        try:
            yield port
        finally:
            run("pg_ctl", "stop", "--mode", "immediate")
