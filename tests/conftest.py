import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The public corpora. Tests that need them skip when they are absent."""
    if "QANOM_DATA_DIR" not in os.environ:
        pytest.skip("QANOM_DATA_DIR is not set")
    return Path(os.environ["QANOM_DATA_DIR"])


@pytest.fixture(scope="session")
def pipe():
    """The shipped default model."""
    from qanom_seq2seq import pipeline

    return pipeline("qanom", device="cpu")


@pytest.fixture(scope="session")
def fast_pipe():
    """The shipped fast variant."""
    from qanom_seq2seq import pipeline

    return pipeline("qanom", variant="fast", device="cpu")


@pytest.fixture(scope="session")
def seq2seq_pipe():
    """The shipped sequence-to-sequence variant."""
    from qanom_seq2seq import pipeline

    return pipeline("qanom", variant="seq2seq", device="cpu")
