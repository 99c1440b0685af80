"""Uploading the staged repositories to the Hugging Face Hub."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi, get_token
from huggingface_hub.utils import httpx

from qanom_seq2seq import __version__
from qanom_seq2seq.errors import QanomError
from qanom_seq2seq.huggingface.repositories import DEMO, stage

_WITHOUT_DEMO = " (the rest is published, and works without the demo; --no-demo leaves it out)"


def publish(
    namespace: str, model: Path | None = None, private: bool = False, demo: bool = True
) -> Iterator[str]:
    """Stage everything, then upload each repository and yield its address."""
    token = get_token()
    if token is None:
        raise QanomError(
            "there is no Hugging Face token: run `hf auth login` or set HF_TOKEN, "
            "or use --dry-run DIR to stage without uploading"
        )
    api = HfApi(token=token)
    with _explained(f"cannot sign in to {api.endpoint}"):
        account = api.whoami()
    allowed = [account["name"], *(organisation["name"] for organisation in account.get("orgs", []))]
    if namespace.lower() not in map(str.lower, allowed):
        raise QanomError(f"this token can publish under {', '.join(allowed)}, not {namespace}")

    with tempfile.TemporaryDirectory() as scratch:
        for repository, folder in stage(namespace, Path(scratch), model, demo).items():
            repo_id = f"{namespace}/{repository.name}"
            advice = _WITHOUT_DEMO if repository == DEMO else ""
            with _explained(f"cannot upload the {repository.kind} {repo_id}", advice):
                url = api.create_repo(
                    repo_id,
                    repo_type=repository.kind,
                    space_sdk=repository.sdk,
                    private=private or None,
                    exist_ok=True,
                )
                api.upload_folder(
                    repo_id=repo_id,
                    repo_type=repository.kind,
                    folder_path=folder,
                    delete_patterns=list(repository.replaces) or None,
                    commit_message=f"Publish with qanom-seq2seq {__version__}",
                )
            yield str(url)


@contextmanager
def _explained(failure: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, ValueError, RuntimeError) as error:
        cause = getattr(error, "server_message", None) or error
        raise QanomError(f"{failure}: {' '.join(str(cause).split())}{advice}") from error
