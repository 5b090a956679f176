"""A throwaway OpenSSH server on 127.0.0.1, behind a relay that makes the link slow."""

import contextlib
import getpass
import os
import queue
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

SSHD = (
    shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    if shutil.which("ssh")
    else None
)
HOST = "127.0.0.1"


class Relay:
    """Each direction carries `rate` bytes a second and takes half the round trip.

    Like a real link's buffers, it takes in far more than it passes on. A rate of 0 is a stall.
    """

    def __init__(self, target_port, rate, round_trip):
        self.rate, self.round_trip = rate, round_trip
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = []
        _spawn(self._accept, target_port)

    def _accept(self, target_port):
        while True:
            near = self._listener.accept()[0]
            far = socket.create_connection((HOST, target_port))
            self._sockets += [near, far]
            for source, sink in (near, far), (far, near):
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_the_wire = queue.SimpleQueue()
                _spawn(self._take, source, on_the_wire)
                _spawn(self._give, sink, on_the_wire)

    def _take(self, source, on_the_wire):
        free_at = 0.0
        while data := source.recv(512):
            while not (rate := self.rate):
                time.sleep(0.005)
            free_at = max(free_at, time.monotonic()) + len(data) / rate
            on_the_wire.put((free_at + self.round_trip / 2, data))
            time.sleep(max(0, free_at - time.monotonic() - 0.01))
        on_the_wire.put((0, b""))

    def _give(self, sink, on_the_wire):
        while (packet := on_the_wire.get())[1]:
            time.sleep(max(0, packet[0] - time.monotonic()))
            sink.sendall(packet[1])
        sink.shutdown(socket.SHUT_WR)

    def drop(self):
        """Cut every connection."""
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


def _spawn(function, *args):
    def until_closed():
        with contextlib.suppress(OSError):
            function(*args)

    threading.Thread(target=until_closed, daemon=True).start()


@contextlib.contextmanager
def slow_ssh(folder: Path, rate=32_000, round_trip=0.04):
    """Yields the relay, and the start of an `ssh -tt` command that goes through it."""
    for name in "host", "user":
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True
        )
    with socket.create_server((HOST, 0)) as spare:
        port = spare.getsockname()[1]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # as root, sshd will not start without it
    (folder / "sshd_config").write_text(
        f"ListenAddress {HOST}:{port}\nHostKey {folder}/host\n"
        f"AuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
        "KbdInteractiveAuthentication no\n"
    )
    server = subprocess.Popen(
        [SSHD, "-D", "-e", "-f", folder / "sshd_config"], stderr=subprocess.PIPE
    )
    relay = Relay(port, rate, round_trip)
    try:
        assert any(b"listening" in line for line in server.stderr), "sshd did not start"
        known = folder / "known_hosts"
        known.write_text(f"[{HOST}]:{relay.port} {(folder / 'host.pub').read_text()}")
        options = [
            f"UserKnownHostsFile={known}",
            "IdentitiesOnly=yes",
            "BatchMode=yes",
            "LogLevel=QUIET",
        ]
        command = ["ssh", "-tt", "-F", "none", "-i", str(folder / "user"), "-p", str(relay.port)]
        yield relay, [*command, *(f"-o{each}" for each in options), f"{getpass.getuser()}@{HOST}"]
    finally:
        relay.drop()
        server.terminate()
        server.communicate()
