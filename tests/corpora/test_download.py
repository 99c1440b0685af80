import hashlib
import io
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qanom_seq2seq.corpora import download
from qanom_seq2seq.corpora.download import PINS, Pin, data_file
from qanom_seq2seq.corpora.propbank import load_propbank
from qanom_seq2seq.errors import DownloadError, InputError

CONTENT = b"a small corpus\n" * 1000
NAME = "corpus/dev.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        whole = self.server.files.get(self.path, CONTENT)
        status, body = self.server.faults.pop(0) if self.server.faults else (200, whole)
        self.send_response(status)
        self.send_header("Content-Length", str(len(whole)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests = {}, [], 0
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/dev.txt"
        monkeypatch.setitem(PINS, NAME, Pin(url, hashlib.sha256(CONTENT).hexdigest()))
        monkeypatch.setattr(download, "_PAUSES", (0, 0, 0))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("QANOM_DATA_DIR", raising=False)
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once(server, tmp_path):
    assert data_file(NAME) == data_file(NAME) == tmp_path / "qanom-seq2seq" / NAME
    assert data_file(NAME).read_bytes() == CONTENT
    assert server.requests == 1


@pytest.mark.parametrize(
    ("reply", "tries", "message"),
    [
        ((200, CONTENT[:500]), 4, "cut 14,500 bytes early"),
        ((503, CONTENT), 4, "503"),
        ((200, CONTENT.upper()), 1, "checksum"),
        ((404, CONTENT), 1, "404"),
    ],
    ids=["cut short", "busy", "damaged", "absent"],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, reply, tries, message):
    server.faults = [reply] * tries
    with pytest.raises(DownloadError, match=message):
        data_file(NAME)
    assert server.requests == tries
    assert list((tmp_path / "qanom-seq2seq/corpus").iterdir()) == []
    assert data_file(NAME).read_bytes() == CONTENT


def test_a_download_outlasts_passing_faults(server):
    server.faults = [(502, CONTENT), (200, CONTENT[:500]), (429, CONTENT)]
    assert data_file(NAME).read_bytes() == CONTENT


def test_a_cached_file_that_was_damaged_is_fetched_again(server):
    data_file(NAME).write_bytes(CONTENT[:10])
    assert data_file(NAME).read_bytes() == CONTENT


def test_downloads_at_once_all_get_the_whole_file(server):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: data_file(NAME).read_bytes(), range(4))) == {CONTENT}


def test_the_data_folder_is_checked_and_replaces_downloading(server, tmp_path, monkeypatch):
    monkeypatch.setenv("QANOM_DATA_DIR", str(tmp_path))
    with pytest.raises(DownloadError, match=f"has no file {NAME}"):
        data_file(NAME)
    (tmp_path / "corpus").mkdir()
    (tmp_path / NAME).write_bytes(CONTENT[:10])
    with pytest.raises(DownloadError, match="checksum"):
        data_file(NAME)
    (tmp_path / NAME).write_bytes(CONTENT)
    assert data_file(NAME) == tmp_path / NAME
    assert server.requests == 0


def test_a_file_without_a_pin_is_never_downloaded(server):
    with pytest.raises(InputError, match="QANOM_DATA_DIR"):
        data_file("other.txt")


@pytest.mark.parametrize("name", PINS)
def test_each_pin_matches_the_public_file(data_dir, name):
    assert data_file(name) == data_dir / name


def as_github_serves(subset, more):
    """Gzipped, with the commit in a header and in the top folder's name, and with other files."""
    packed, commit = io.BytesIO(), "4abade0"
    options = {"compresslevel": 1, "pax_headers": {"comment": commit}}
    with tarfile.open(subset) as old, tarfile.open(None, "w:gz", packed, **options) as new:
        files = {m.name.partition("/")[2]: old.extractfile(m).read() for m in old if m.isfile()}
        for name, content in (files | more).items():
            member = tarfile.TarInfo(f"repository-{commit}/{name}")
            member.size = len(content)
            new.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def test_the_treebank_is_read_from_whole_repositories(data_dir, server, monkeypatch):
    others = {
        "data/google/ewt/email/00/of-the-test-split.xml.gold_skel": b"\xff",
        "not-to-release/sources/email/of-the-test-split.xml.conllu": b"\xff",
        "docs/scripts/ewt.dev.txt": b"another list",
    }
    names = [name for name in PINS if name.startswith("propbank/")]
    for name in names:
        server.files[f"/{name}"] = as_github_serves(data_dir / name, others)
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        monkeypatch.setitem(PINS, name, PINS[name]._replace(url=url))
    assert len(load_propbank("dev")) == 1940

    roles = data_file(names[0])
    roles.write_bytes(roles.read_bytes()[:50_000])
    with pytest.raises(DownloadError, match=f"{roles.name} is damaged"):
        load_propbank("dev")
    roles.write_bytes(server.files[f"/{names[1]}"])
    with pytest.raises(DownloadError, match="fail their checksum"):
        load_propbank("dev")
