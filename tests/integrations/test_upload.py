"""Uploads go to a stand-in Hub on loopback, which speaks the Hub's commit and LFS protocols."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import huggingface_hub
import pytest

from qanom_seq2seq.cli.main import main
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.huggingface import dataset_export, publish

TOKEN = "hf_made_up_for_this_test"


class StandInHub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.created, self.files, self.blobs = {}, {}, {}
        self.requests = 0
        self.refused_sdk = "none"

    def answer(self, path, body):
        match path.strip("/").split("/"):
            case ["api", "whoami-v2"]:
                return 200, {"name": "ada", "orgs": [{"name": "lab"}]}
            case ["api", "validate-yaml"]:
                huggingface_hub.RepoCard(json.loads(body)["content"])
                return 200, {}
            case ["api", "repos", "create"]:
                return self.create(json.loads(body))
            case ["api", kind, owner, name, "tree", _]:
                files = self.files[f"{kind}/{owner}/{name}"]
                return 200, [{"type": "file", "path": p, "size": 1, "oid": "0"} for p in files]
            case ["api", _, _, _, "preupload", _]:
                return 200, {"files": list(map(self.upload_mode, json.loads(body)["files"]))}
            case [*_, "info", "lfs", "objects", "batch"]:
                return 200, {"objects": list(map(self.upload_place, json.loads(body)["objects"]))}
            case ["blobs", _]:
                self.blobs[hashlib.sha256(body).hexdigest()] = body
                return 200, {}
            case ["api", kind, owner, name, "commit", _]:
                self.commit(self.files[f"{kind}/{owner}/{name}"], body)
                return 200, {
                    "commitOid": "0" * 40,
                    "commitUrl": f"{self.url}/{owner}/{name}/commit/0",
                }
        return 404, {"error": f"no such address: {path}"}

    def create(self, request):
        if request.get("sdk") == self.refused_sdk:
            return 402, {"error": "This kind of Space needs a paid plan"}
        repo = f"{request['type']}s/{request['organization']}/{request['name']}"
        status = 409 if repo in self.created else 200
        self.created.setdefault(repo, request)
        self.files.setdefault(repo, {})
        return status, {"url": f"{self.url}/{repo.removeprefix('models/')}"}

    def upload_mode(self, file):
        mode = "lfs" if file["path"].endswith((".safetensors", ".parquet")) else "regular"
        return {"path": file["path"], "uploadMode": mode, "shouldIgnore": False}

    def upload_place(self, blob):
        return blob | {"actions": {"upload": {"href": f"{self.url}/blobs/{blob['oid']}"}}}

    def commit(self, files, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.blobs[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        self.server.requests += 1
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command == "PUT" or self.headers.get("Authorization") == f"Bearer {TOKEN}":
            status, reply = self.server.answer(urlsplit(self.path).path, body)
        else:
            status, reply = 401, {"error": "Invalid credentials"}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = respond

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, own_csv, tmp_path):
    """The stand-in, with the client kept from every other host, and a corpus of two sentences."""

    def loopback_only(request):
        assert request.url.host == "127.0.0.1", f"a request for {request.url}"

    server = StandInHub()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    client = huggingface_hub.get_session()
    monkeypatch.setitem(
        client.event_hooks, "request", [loopback_only, *client.event_hooks["request"]]
    )
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
    monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setattr(dataset_export, "load_qanom", lambda split: read_annotations(own_csv))
    yield server
    server.shutdown()
    server.server_close()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_hub_gets_what_a_dry_run_stages(hub, tmp_path, capsys):
    assert main(["publish", "lab", "--dry-run", str(tmp_path / "staged")]) == 0
    assert hub.requests == 0
    assert main(["publish", "lab", "--private"]) == 0
    assert {repo: (r.get("sdk"), r["visibility"]) for repo, r in hub.created.items()} == {
        "models/lab/qanom-seq2seq": (None, "private"),
        "datasets/lab/qanom": (None, "private"),
        "spaces/lab/qanom_metric": ("static", "private"),
        "spaces/lab/qanom-demo": ("gradio", "private"),
    }
    for repo, files in hub.files.items():
        assert files == contents(tmp_path / "staged" / repo.split("/")[-1])
        assert not any(TOKEN.encode() in content for content in files.values())
    assert f"Published {hub.url}/spaces/lab/qanom-demo" in capsys.readouterr().out


def test_publishing_again_removes_only_our_own_stale_files(hub):
    request = {"type": "space", "organization": "ada", "name": "qanom-demo"}
    hub.create(request)
    files = hub.files["spaces/ada/qanom-demo"]
    files |= {"model/config.json": b"", "qanom_seq2seq/cli/gone.py": b"", "notes.md": b"Mine"}
    assert main(["publish", "ada"]) == 0
    assert not {"model/config.json", "qanom_seq2seq/cli/gone.py"} & set(files)
    assert {"notes.md", "app.py", "qanom_seq2seq/cli/main.py"} <= set(files)


@pytest.mark.parametrize(
    ("token", "namespace", "message", "requests"),
    [
        ("", "ada", "no Hugging Face token", 0),
        ("hf_wrong", "ada", "cannot sign in", 1),
        (TOKEN, "bob", "can publish under ada, lab, not bob", 1),
    ],
)
def test_no_work_is_done_without_access(
    hub, monkeypatch, capsys, token, namespace, message, requests
):
    monkeypatch.setenv("HF_TOKEN", token)
    monkeypatch.setattr(publish, "stage", lambda *args: pytest.fail("it began to stage"))
    assert main(["publish", namespace]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert hub.requests == requests


def test_a_refusal_names_the_repository_and_what_is_already_up(hub, capsys):
    hub.refused_sdk = "gradio"
    assert main(["publish", "ada"]) == 1
    out, err = capsys.readouterr()
    assert out.count("Published") == 3
    assert "cannot upload the space ada/qanom-demo: This kind of Space needs a paid plan" in err
    assert "--no-demo" in err


def test_a_free_account_publishes_all_but_the_demo_and_no_card_names_it(hub):
    hub.refused_sdk = "gradio"
    assert main(["publish", "ada", "--no-demo"]) == 0
    assert len(hub.files) == 3
    assert not any(b"qanom-demo" in files["README.md"] for files in hub.files.values())
    for repo in ("models/ada/qanom-seq2seq", "spaces/ada/qanom_metric"):
        assert (
            b'hf download ada/qanom-seq2seq --include "package/*"' in hub.files[repo]["README.md"]
        )
    assert "package/pyproject.toml" in hub.files["models/ada/qanom-seq2seq"]
