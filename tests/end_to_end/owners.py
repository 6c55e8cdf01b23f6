"""Owners as processes on loopback, in the current folder."""

import contextlib
import random
import re
import socket
import ssl
import subprocess
import time
from pathlib import Path

from program import command, run


def bound_server():
    """Binds below the ports that the system hands out, since mpirun may be given one of those once it is free again."""
    for port in random.SystemRandom().sample(range(20000, 30000), 100):
        with contextlib.suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
    raise OSError("no free port on loopback")


def enrol(*names):
    """Makes the keys and the roster, and returns each owner's port."""
    with contextlib.ExitStack() as stack:
        ports = {name: stack.enter_context(bound_server()).getsockname()[1] for name in names}
    entries = [run("joint", "keygen", "--as", name, "--address", f"127.0.0.1:{ports[name]}").stdout for name in names]
    Path("roster.toml").write_text("".join(entries))
    return ports


@contextlib.contextmanager
def started(name, *arguments, roster="roster.toml", ranks=1):
    line = command("joint", *arguments, "--roster", roster, "--as", name, ranks=ranks)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def finish_all(processes, status=0):
    """Returns each owner's result or, if they are to fail, its error."""
    ends = [process.communicate(timeout=600) for process in processes]
    # One owner's failure makes the others fail too, so all their errors are shown.
    all_errors = "\n".join(errors for _, errors in ends)
    assert [process.returncode for process in processes] == [status] * len(processes), all_errors
    assert status == 0 or not any(output for output, _ in ends)
    return [errors if status else output for output, errors in ends]


def finish(process, status=0):
    return finish_all([process], status)[0]


def together(arguments_by_name, status=0, ranks=None):
    """`ranks` has the number of ranks of any owner that is not a lone process."""
    with contextlib.ExitStack() as stack:
        processes = [
            stack.enter_context(started(name, *arguments, ranks=(ranks or {}).get(name, 1)))
            for name, arguments in arguments_by_name.items()
        ]
        return finish_all(processes, status)


def call(port):
    """Connects to an owner as soon as it listens."""
    for _ in range(1200):
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=60)
        time.sleep(0.05)
    raise TimeoutError


def call_as(name, port, version=ssl.TLSVersion.TLSv1_3):
    """A TLS connection with that owner's key, on which a test can play the owner."""
    Path("played.pem").write_bytes(
        re.search(rb"-----BEGIN.*END CERTIFICATE-----\n", Path(f"{name}.key").read_bytes(), re.S)[0]
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.maximum_version = version
    context.load_cert_chain("played.pem")
    return context.wrap_socket(call(port))
