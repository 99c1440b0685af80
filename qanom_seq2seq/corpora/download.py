"""The public data files: read from QANOM_DATA_DIR, or downloaded once from a pinned address."""

import hashlib
import os
import shutil
import tempfile
import time
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import urlopen

from qanom_seq2seq.errors import DownloadError, InputError

_TIMEOUT_SECONDS = 60
_PAUSES = (1, 2, 4)
"""The seconds before each further try."""


class Pin(NamedTuple):
    url: str
    sha256: str | None
    """None for a repository's archive, whose bytes may change. Its reader checks its files."""


_GITHUB = "https://raw.githubusercontent.com"
_QANOM = f"{_GITHUB}/kleinay/QANom/2bce70e8a39b40157ba97f38e1a8ae7619b30162"
_QASRL_ORG = f"{_GITHUB}/julianmichael/qasrl.org/ae6872a2c9b772ebbdc7d93be0b0bf321361d00d/data"
_QASRL = f"{_GITHUB}/julianmichael/qasrl/16ab49490f2df837ce7069bb1344f09e730d9a4a"
_UP_EWT = f"{_GITHUB}/UniversalPropositions/UP-1.0/b955f2aa/UP_English-EWT"
_QAMR = f"{_GITHUB}/uwnlp/qamr/956b0eb2/data"
_TNE = f"{_GITHUB}/yanaiela/TNE/cf4a605366c29c39270b972c90421e3aeecf425e/data"
_ARCHIVE = "https://codeload.github.com/{}/tar.gz/{}"

PINS = {
    "qanom/qanom_dataset.zip": Pin(
        f"{_QANOM}/qanom_dataset.zip",
        "165c699ba0f8f9e4d093f7b879836e2a169f4fdf8d309fbeafc4f2d03e515cf5",
    ),
    "catvar/catvar21.signed": Pin(
        f"{_QANOM}/qanom/resources/catvar/catvar21.signed",
        "1408eb72ab1b57a6a11dde1bcfdef167e9735886ebe1fecfef65dae4d857caa9",
    ),
    "qanom/dev.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qanom/dev.jsonl.gz",
        "cfafaed7792a0513efd70ad9acedb0b736572354b67c44f4ab26f499869b1b22",
    ),
    "qasrl-gs/dev.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qasrl-gs/dev.jsonl.gz",
        "43ca36c2c46828cd5867425d2bc12aa26bce16f142f54f205606dedc6b3e91ac",
    ),
    "qasrl-gs/test.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qasrl-gs/test.jsonl.gz",
        "6fa05eb3609de8d26a2b1825ed3109b6031e5b117add59e167c4bb6d8aee28f5",
    ),
    "qasrl-bank/dev.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qasrl-v2_1/orig/dev.jsonl.gz",
        "e1fb9be1fe6698404e57f6b9cf1133572efea33577cc5a2bc5226d84063d638b",
    ),
    "qasrl-bank/test.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qasrl-v2_1/orig/test.jsonl.gz",
        "544ebc37ded72381276e02a8fe174f333c5097f7c138592649d3f2898db82a31",
    ),
    "qasrl-bank/expanded-dev.jsonl.gz": Pin(
        f"{_QASRL_ORG}/qasrl-v2_1/expanded/dev.jsonl.gz",
        "cec68a00b7680205a5cd8a14ec2d37cb41aed2946260ce0e9fa1a9de8115d063",
    ),
    "tne/dev-v1.1.jsonl.gz": Pin(
        f"{_TNE}/dev-v1.1.jsonl.gz",
        "3f3e466330908270ee742725c6b68f92b3243b988aa8b8c9bfef69ad8e68fe14",
    ),
    "qasem-consistency/dev.jsonl": Pin(
        f"{_GITHUB}/ariecattan/qasem_consistency/6a48e9dfa09ec310f52223284ebbffe281e72c18"
        "/data/dev.jsonl",
        "fde80e4c4c61bddd32c37a73b07957611d4020e80e8a7fc450d4f4505897556f",
    ),
    "propbank/propbank-release.tar.xz": Pin(
        _ARCHIVE.format("propbank/propbank-release", "4abade0b53ce4a181e1d98b3518101c1a44d395a"),
        None,
    ),
    "propbank/UD_English-EWT.tar.xz": Pin(
        _ARCHIVE.format(
            "UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb"
        ),
        None,
    ),
    "questions/question-strings.txt": Pin(
        f"{_QASRL}/qasrl/test/resources/question-strings.txt",
        "24662edadba126f09750125f1225738d7a77fe2129539643a20a927eefe29cac",
    ),
    "up-ewt/en_ewt-up-dev.conllu": Pin(
        f"{_UP_EWT}/en_ewt-up-dev.conllu",
        "70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
    ),
    "up-ewt/en_ewt-up-test.conllu": Pin(
        f"{_UP_EWT}/en_ewt-up-test.conllu",
        "f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
    ),
    "qamr/dev.tsv": Pin(
        f"{_QAMR}/filtered/dev.tsv",
        "d507f22b1348324ad3d5c9208308e49e91d409222c080eb6d224a8ecab4bfb93",
    ),
    "qamr/test.tsv": Pin(
        f"{_QAMR}/filtered/test.tsv",
        "c065e2e28551ae2eb94994c928de18cfb6ae1425ec3ed975e45607265f54eff4",
    ),
    "qamr/wiki-sentences.tsv": Pin(
        f"{_QAMR}/wiki-sentences.tsv",
        "2e90fd8d8014ec2ade69148ff2187c26684366dbd3d6f8ad6bb6bf1ba1f04ea9",
    ),
}
"""Each file's address and checksum, by its path under QANOM_DATA_DIR."""


def data_file(relative_path: str) -> Path:
    """Where a public data file lies on this machine. A pinned file's checksum is always checked."""
    pin = PINS.get(relative_path)
    if folder := os.environ.get("QANOM_DATA_DIR"):
        path = Path(folder).expanduser() / relative_path
        if not path.is_file():
            raise DownloadError(f"QANOM_DATA_DIR is {folder}, which has no file {relative_path}")
        if pin and not _is_intact(path, pin):
            raise DownloadError(f"{path} fails its checksum; get it again from {pin.url}")
        return path
    if pin is None:
        raise InputError(
            f"{relative_path} cannot be downloaded; set QANOM_DATA_DIR to a folder that holds it"
        )
    return fetch(pin, cache_dir() / relative_path)


def cache_dir() -> Path:
    """The folder of the downloads, which is laid out like QANOM_DATA_DIR."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "qanom-seq2seq"


def fetch(pin: Pin, path: Path) -> Path:
    """Download a file unless `path` holds it already. Only a verified file ever gets that name."""
    if path.is_file() and _is_intact(path, pin):
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as folder:
        partial = Path(folder, path.name)
        try:
            _download(pin.url, partial)
        except (OSError, HTTPException) as error:
            raise DownloadError(
                f"cannot download {pin.url} ({error}); "
                "to work offline, set QANOM_DATA_DIR to a copy of the data"
            ) from error
        if not _is_intact(partial, pin):
            raise DownloadError(f"the download of {pin.url} is damaged: it fails its checksum")
        partial.replace(path)
    return path


def _download(url: str, path: Path) -> None:
    for pause in (*_PAUSES, None):
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as reply, path.open("wb") as file:
                shutil.copyfileobj(reply, file)
                if reply.length:  # Read in blocks, a body that is cut short just ends.
                    raise ConnectionError(f"the connection was cut {reply.length:,} bytes early")
            return
        except (OSError, HTTPException) as error:
            is_refusal = isinstance(error, HTTPError) and error.code < 500 and error.code != 429
            if is_refusal or pause is None:
                raise
            time.sleep(pause)


def _is_intact(path: Path, pin: Pin) -> bool:
    with path.open("rb") as file:
        return pin.sha256 in (None, hashlib.file_digest(file, "sha256").hexdigest())
