"""The check that a corpus has a split."""

from qanom_seq2seq.errors import InputError


def check_split(split: str, *splits: str) -> None:
    if split not in splits:
        raise InputError(f"there is no split {split!r}; choose from {', '.join(splits)}")
