import socket
import subprocess
import sys

import httpx
import pytest

from qanom_seq2seq.web.annotation import people, results
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.project import Project

pytest.importorskip("gradio")
from qanom_seq2seq.web.annotation.request_filter import is_loopback

NO = {"verb": "approve", "is_verbal": False, "qas": []}
SAVE = {"stage": "generate", "item": 1, "version": 0, "draft": NO}


def post(client, action, name=None, headers=None, identity=None, **arguments):
    """What the page's script sends."""
    body = {"action": action, "arguments": arguments, "name": name, "identity": identity}
    return client.post("action", json=body, headers=headers)


def look(client, name=None):
    return post(client, "open", name, stage="generate").json()


def connect(url, *login):
    client = httpx.Client(base_url=url, trust_env=False, timeout=30)
    if login:
        client.post("login", data={"username": login[0], "password": login[1]}).raise_for_status()
    return client


def test_only_loopback_counts_as_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "LocalHost", "::1", "[::1]"]))
    assert not any(map(is_loopback, ["", "0.0.0.0", "::", "192.0.2.1", "localhost.example"]))


def test_another_address_is_refused_without_logins(qanom, make_project, monkeypatch):
    from qanom_seq2seq.web import serving

    launches = []
    monkeypatch.setattr(serving, "start", lambda app, host, port, **more: launches.append(more))
    monkeypatch.setattr(serving, "run_until_stopped", lambda app: None)
    make_project()
    assert "requires logins" in qanom("annotate project.db --host 0.0.0.0", status=1)
    assert not launches
    name, password = qanom("annotate project.db login Ada").split()
    qanom("annotate project.db --host 0.0.0.0")
    assert launches[0]["auth"](name, password)
    assert not launches[0]["auth"](name, "wrong")


def test_people_who_are_logged_in_act_only_as_themselves(make_project, serve):
    project = make_project()
    passwords = {name: people.grant_login(project, name) for name in ("ada", "ben")}
    assert passwords["ada"].encode() not in project.path.read_bytes()
    url = serve(project)
    ada, ben = connect(url, " Ada", passwords["ada"]), connect(url, "ben", passwords["ben"])
    with pytest.raises(httpx.HTTPStatusError):
        connect(url, "ada", passwords["ben"])

    hers, his = (look(client, "cy")["result"]["identity"] for client in (ada, ben))
    assert (hers["person"], his["person"]) == ("ada", "ben")
    for identity in (None, hers, {**his, "project": "another"}):
        assert post(ben, "save", identity=identity, **SAVE).json()["needs"] == "change"
    assert "error" in post(ben, "save", identity=his, person="ada", **SAVE).json()
    post(ben, "save", "ada", identity=his, **SAVE)
    assert [(one.item, one.person) for one in results.saved_labels(project)] == [(1, "ben")]

    people.revoke_login(project, "ben")
    assert look(ben) == {"error": "your login has been revoked", "needs": "login"}
    password = people.grant_login(project, "ben")
    assert look(ben)["needs"] == "login"
    assert "result" in look(connect(url, "Ben", password))
    assert look(ben)["needs"] == "login"
    ada.cookies.clear()
    assert look(ada, "ada") == {"error": "your login has ended", "needs": "login"}


def test_the_server_gives_out_nothing_but_the_app(make_project, serve, monkeypatch):
    project = make_project()
    # Gradio would serve anything in these folders.
    monkeypatch.setenv("GRADIO_ALLOWED_PATHS", str(project.path.parent))
    monkeypatch.chdir(project.path.parent)
    client = connect(serve(project))
    for route in ("gradio_api/file=", "gradio_api/file/", "static/", "assets/", "svelte/"):
        for path in (project.path, project.path.name):
            assert client.get(f"{route}{path}").status_code in (403, 404)
    for route in ("upload", "queue/join", "run/call", "call/call"):
        assert client.post(f"gradio_api/{route}", json={}).status_code == 404
    assert "project.db" not in client.get("").text

    def status(**options):
        return post(client, "open", "ada", stage="generate", **options).status_code

    assert status() == 200
    assert status(headers={"Host": "elsewhere.example"}) == 403
    assert status(headers={"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(headers={"Origin": "http://elsewhere.example"}) == 403
    assert status(headers={"X-Forwarded-Proto": "https"}) == 403
    assert status(padding="x" * 2_000_000) == 413
    assert look(client, " ")["needs"] == "name"
    assert "action" in post(client, "_view", "ada").json()["error"]
    people.grant_login(project, "ada")
    assert "restart" in post(client, "open", "ada", stage="generate").json()["error"]


def test_a_killed_server_loses_no_acknowledged_save(make_project):
    path = make_project().path
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "qanom_seq2seq", "annotate", path, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert f"http://127.0.0.1:{port}" in server.stdout.readline()
            client = connect(f"http://127.0.0.1:{port}")
            identity = look(client, "ada")["result"]["identity"]
            assert (
                post(client, "save", "ada", identity=identity, **SAVE).json()["result"]["mine"] == 1
            )
        finally:
            server.kill()
    assert list(path.parent.iterdir()) == [path]
    view = Actions(Project(path), "ada").open("generate", 1)
    assert (view["task"]["status"], view["task"]["draft"]["is_verbal"]) == ("saved", False)
