"""Two Trino workers on loopback, one of which coordinates, with Iceberg and Hive in a scratch folder."""

import contextlib
import shutil
import subprocess
import time

import trino

from support.servers import MissingEngine, free_ports
from support.warehouse import PROJECT

PREFIX = PROJECT / ".engines" / "trino"
SERVER = PREFIX / "opt" / "trino-server"
NODES = 2


def install():
    if SERVER.exists():
        return
    if not shutil.which("micromamba"):
        raise MissingEngine(
            "Trino is installed with micromamba, which is not on PATH. Install micromamba first."
        )
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", PREFIX, "--override-channels"]
    result = subprocess.run(
        [*command, "-c", "conda-forge", "trino-server=434"], capture_output=True, text=True
    )
    if result.returncode:
        raise MissingEngine(f"micromamba could not install trino-server:\n{result.stdout}{result.stderr}")


def write_properties(path, properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))


def start_node(folder, number, ports):
    node = folder / f"node{number}"
    metastore = {"hive.metastore.catalog.dir": f"file://{folder}/metastore"}
    write_properties(
        node / "etc/catalog/iceberg.properties",
        {"connector.name": "iceberg", "iceberg.catalog.type": "TESTING_FILE_METASTORE", **metastore},
    )
    write_properties(
        node / "etc/catalog/hive.properties",
        {
            "connector.name": "hive",
            "hive.metastore": "file",
            "hive.timestamp-precision": "MICROSECONDS",
            **metastore,
        },
    )
    # With Hive's own defaults, but for what dbt needs.
    write_properties(
        node / "etc/catalog/plain_hive.properties",
        {"connector.name": "hive", "hive.metastore": "file", "hive.security": "allow-all", **metastore},
    )
    write_properties(
        node / "etc/config.properties",
        {
            "coordinator": str(number == 0).lower(),
            "http-server.http.port": ports[number],
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://127.0.0.1:{ports[0]}",
            "query.max-history": 1000,
            "node.environment": "test",
            "node.id": f"node{number}",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "plugin.dir": folder / "plugins",
        },
    )
    java = [PREFIX / "lib/jvm/bin/java", "-Xmx3G", "-XX:+UseG1GC", "-Djdk.attach.allowAttachSelf=true"]
    # Not UTC, so that SQL that leans on the zone of the machine fails.
    options = [
        "-Duser.timezone=America/Los_Angeles",
        "-Dconfig=etc/config.properties",
        "-cp",
        f"{SERVER}/lib/*",
    ]
    with (node / "server.log").open("w") as log:
        return subprocess.Popen(
            [*java, *options, "io.trino.server.TrinoServer"], cwd=node, stdout=log, stderr=log
        )


def connect(port):
    return trino.dbapi.connect(host="127.0.0.1", port=port, user="feature_audit", max_attempts=1)


def wait_until_ready(folder, nodes, port):
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline and all(node.poll() is None for node in nodes):
        with contextlib.suppress(trino.exceptions.Error, trino.exceptions.HttpError):
            active = (
                connect(port)
                .cursor()
                .execute("select count(*) from system.runtime.nodes where state = 'active'")
            )
            if active.fetchall() == [[len(nodes)]]:
                return
        time.sleep(1)
    raise MissingEngine(f"Trino did not start. See {folder}/node*/server.log")


@contextlib.contextmanager
def running(folder):
    """Yields the coordinator's port."""
    install()
    (folder / "plugins").mkdir(parents=True)
    for plugin in ("hive", "iceberg"):
        (folder / "plugins" / plugin).symlink_to(SERVER / "plugin" / plugin)
    ports = free_ports(NODES)
    nodes = [start_node(folder, number, ports) for number in range(len(ports))]
    try:
        wait_until_ready(folder, nodes, ports[0])
        yield ports[0]
    finally:
        for node in nodes:
            node.kill()
            node.wait()
