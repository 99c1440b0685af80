"""Everything that decides a job's output, so that a resumed run can tell it is the same job."""

from collections.abc import Iterable
from pathlib import Path

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.formats.inputs import is_rereadable
from qanom_seq2seq.model.config import digest, files_digest


def describe_job(
    files: Iterable[Path],
    settings: Json,
    model: str | None,
    variant: str | None,
    format: str,
) -> Json:
    """Keys are worded for the message that says which has changed.

    The batch size, device and engine are left out: they change scores by rounding at most, and
    changing them is how one gets past a run that was killed for lack of memory.
    """
    from qanom_seq2seq.model.hub import locate  # imports torch

    settings = settings | {"format": format}
    settings.pop("batch_size", None)
    return {
        "the input": files_digest(filter(is_rereadable, files)),
        "the model": digest(locate(model, variant)),
        **{f"the option {name}": value for name, value in settings.items()},
    }
