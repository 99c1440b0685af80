"""Start a Ray cluster that stays on this machine, or join one that is running."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from operator import attrgetter

from qanom_seq2seq.errors import InputError, QanomError

_QUIET = {"RAY_BACKEND_LOG_LEVEL": "fatal"}
_NO_STATISTICS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"}
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
"""Despite its name it holds on Linux too. Without it, Ray listens on every interface, and finds its
own address by opening a socket towards a public DNS server."""
_PATCHES = (
    # Ray reads its environment once, and may have been imported before we set it.
    ("ray_constants", "ENABLE_RAY_CLUSTER", False, "services.get_node_ip_address"),
    # With the dashboard and statistics off, Ray still starts this server, whose one remaining
    # job is to ask three clouds' metadata addresses which of them it is running on.
    ("node.Node", "start_api_server", lambda *_, **__: None, "node.Node.start_head_processes"),
)
"""Within `ray._private`: an owner, its attribute, our value, and the function that uses it."""


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Be connected to the cluster at `address`, or to a new one on loopback."""
    settings = _QUIET | dict(os.environ) | _NO_STATISTICS
    with (
        _environment(settings | (_LOOPBACK_ONLY if address is None else {})),
        # Ray prints notices, such as that a worker died, to standard output, even as it shuts down.
        redirect_stdout(sys.stderr),
    ):
        import ray

        try:
            with _start() if address is None else _join(address):
                yield
        finally:
            ray.shutdown()


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    with ExitStack() as undo:
        for name in settings.keys() - os.environ.keys():
            undo.callback(os.environ.pop, name, None)
        undo.callback(os.environ.update, dict(os.environ))
        os.environ.update(settings)
        yield


@contextmanager
def _patched() -> Iterator[None]:
    """Refuse a Ray on which a patch would have no effect, since it would reach other hosts."""
    import ray

    with ExitStack() as undo:
        for path, name, value, user in _PATCHES:
            try:
                owner, used = attrgetter(path, f"{user}.__code__.co_names")(ray._private)
            except AttributeError:
                owner, used = None, ()
            if name not in used or not hasattr(owner, name):
                raise QanomError(
                    f"cannot keep Ray {ray.__version__} from reaching other hosts; install the "
                    'supported version (in the checkout, pip install ".[ray]")'
                )
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


@contextmanager
def _start() -> Iterator[None]:
    import ray

    with _patched():
        ray.init(
            address="local",
            include_dashboard=False,
            resources={"TPU": 0},  # A device that looks like a TPU leads to such a request too.
            logging_level=logging.CRITICAL,
            log_to_driver=False,
        )
        yield


@contextmanager
def _join(address: str) -> Iterator[None]:
    import ray

    if "://" in address:
        raise InputError("Ray Data cannot run through Ray Client; give --ray-address as HOST:PORT")
    try:
        ray.init(address=address, logging_level=logging.CRITICAL, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot join the Ray cluster at {address}: {cause}") from error
    yield
