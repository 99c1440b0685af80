import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qanom_seq2seq.corpora.download import PINS, Pin, data_file
from qanom_seq2seq.errors import DownloadError, InputError

CONTENT = b"a small corpus\n" * 1000
NAME = "corpus/dev.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.reply, server.requests = (200, CONTENT), 0
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/dev.txt"
        monkeypatch.setitem(PINS, NAME, Pin(url, hashlib.sha256(CONTENT).hexdigest()))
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
    ("reply", "message"),
    [
        ((200, CONTENT[:500]), "damaged or incomplete"),
        ((200, CONTENT.upper()), "damaged or incomplete"),
        ((404, CONTENT), "404"),
    ],
    ids=["cut short", "damaged", "absent"],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, reply, message):
    server.reply = reply
    with pytest.raises(DownloadError, match=message):
        data_file(NAME)
    assert list((tmp_path / "qanom-seq2seq/corpus").iterdir()) == []
    server.reply = 200, CONTENT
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
