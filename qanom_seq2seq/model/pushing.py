"""Upload a model to the Hugging Face Hub. The stock method would put its own card in our place."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import CommitInfo, HfApi
from huggingface_hub.errors import RemoteEntryNotFoundError

from qanom_seq2seq.errors import ModelError
from qanom_seq2seq.model.card import CARD_FILE, write_card
from qanom_seq2seq.model.config import RESULTS_FILE
from qanom_seq2seq.model.stored import StoredModel


def push(
    stored: StoredModel,
    repo_id: str,
    *,
    self_contained: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
    private: bool | None = None,
    token: bool | str | None = None,
    revision: str | None = None,
    create_pr: bool = False,
    tags: Sequence[str] | None = None,
    max_shard_size: int | str | None = None,
) -> CommitInfo:
    """The options are those of transformers. The files are too small to need shards."""
    for part in (stored.config.detector, stored.config.generator):
        if part.revision is None and not self_contained:
            raise ModelError(f"others lack the base model {part.base}; pass self_contained=True")
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
    if revision and not revision.startswith("refs/pr"):
        api.create_branch(repo_id, branch=revision, exist_ok=True)
    with TemporaryDirectory() as name, TemporaryDirectory() as cache:
        folder = Path(name)
        stored.write(folder, self_contained)
        with suppress(RemoteEntryNotFoundError):
            card = api.hf_hub_download(repo_id, CARD_FILE, revision=revision, cache_dir=cache)
            (folder / CARD_FILE).write_bytes(Path(str(card)).read_bytes())
        write_card(folder, [tags] if isinstance(tags, str) else tags or ())
        return api.upload_folder(
            repo_id=repo_id,
            folder_path=folder,
            commit_message=commit_message or "Upload model",
            commit_description=commit_description,
            revision=revision,
            create_pr=create_pr,
            delete_patterns=[RESULTS_FILE],
        )
