"""QANom: nominalizations and their arguments, as plain questions and answers.

Importing this package registers the "qanom" task and its model with transformers. It loads no
model and downloads nothing.
"""

from importlib import import_module
from typing import Any

import wrapt

__version__ = "0.6.0"

_EXPORTS = {
    "pipeline": "qanom_seq2seq.huggingface.pipeline",
    "load_dataset": "qanom_seq2seq.integrations.dataset",
    "load_metric": "qanom_seq2seq.integrations.metric",
    "events": "qanom_seq2seq.facts.events",
    "tuples": "qanom_seq2seq.facts.openie",
    "show": "qanom_seq2seq.views.html",
}


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


# Each runs now if that part of transformers is loaded, and otherwise when it is.
wrapt.register_post_import_hook(
    lambda _: import_module("qanom_seq2seq.model.auto_config"),
    "transformers.models.auto.configuration_auto",
)
wrapt.register_post_import_hook(
    lambda _: import_module(_EXPORTS["pipeline"]), "transformers.pipelines"
)
wrapt.register_post_import_hook(
    lambda _: import_module("qanom_seq2seq.huggingface.check_pipeline"), _EXPORTS["pipeline"]
)
