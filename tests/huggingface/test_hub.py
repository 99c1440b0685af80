"""Fetching and pushing, against a stand-in on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import transformers
from huggingface_hub import file_download

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.model.config import ParserConfig, shipped

BASE = ParserConfig.read(shipped("fast")).detector


class Handler(BaseHTTPRequestHandler):
    """Has no README, serves `{}` as any other file, and hangs up in the middle of one."""

    def respond(self):
        self.server.tokens.add(self.headers.get("Authorization"))
        name = self.path.rpartition("/")[2]
        content = self.server.files.get(name, b"{}")
        self.send_response(200 if content else 404)
        self.send_header("X-Error-Code", "" if content else "EntryNotFound")
        self.send_header("X-Repo-Commit", BASE.revision)
        self.send_header("ETag", f'"{hashlib.sha1(name.encode()).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET" and name != self.server.cut:
            self.wfile.write(content)

    do_GET = do_HEAD = respond

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def loopback_only(request):
        assert request.url.host == "127.0.0.1", f"a request for {request.url}"

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.tokens, server.cut, server.files = set(), None, {"README.md": b""}
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url, hooks = f"http://127.0.0.1:{server.server_port}", huggingface_hub.get_session().event_hooks
    monkeypatch.setitem(hooks, "request", [loopback_only, *hooks["request"]])
    for name, value in {
        "ENDPOINT": url,
        "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "default-cache"),
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }.items():
        monkeypatch.setattr(huggingface_hub.constants, name, value)
    monkeypatch.setattr(file_download.time, "sleep", lambda seconds: None)
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_download_that_is_cut_ends_in_one_line(hub, capsys, name):
    hub.cut = name
    assert main(["parse", "--variant", "fast", "--text", "Sale of eggs"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert f"{BASE.base} is not cached, and cannot be fetched" in line
    assert "peer closed connection" in line


def test_the_token_and_the_cache_folder_reach_the_base_models(hub, tmp_path):
    hub.cut, cache = "model.safetensors", tmp_path / "own-cache"
    with pytest.raises(OSError, match="cannot be fetched"):
        transformers.pipeline(
            "qanom", variant="fast", token="hf_made_up", model_kwargs={"cache_dir": cache}
        )
    assert hub.tokens == {"Bearer hf_made_up"}
    assert list(cache.glob(f"*/snapshots/{BASE.revision}/tokenizer.json"))
    assert not (tmp_path / "default-cache").exists()


@pytest.mark.parametrize("theirs", [b"", b"# Our lab's parser\n"])
def test_pushing_brings_our_card_unless_there_is_another(fast_pipe, hub, monkeypatch, theirs):
    def upload_folder(api, *, folder_path, **options):
        return {path.name: path.read_bytes() for path in Path(folder_path).iterdir()}

    api = huggingface_hub.HfApi
    monkeypatch.setattr(
        api, "create_repo", lambda _, name, **options: SimpleNamespace(repo_id=name)
    )
    monkeypatch.setattr(api, "upload_folder", upload_folder)
    hub.files["README.md"] = theirs
    files = fast_pipe.push_to_hub("lab/parser", tags=["news"])
    assert (
        files["generator.safetensors"] == (shipped("fast") / "generator.safetensors").read_bytes()
    )
    if theirs:
        assert files["README.md"] == theirs
    else:
        assert b"- news\n" in files["README.md"]
        assert b"# QANom parser" in files["README.md"]
