"""The pipeline's guarantees for a stock T5's own `generate`."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import LogitsProcessor

from qanom_seq2seq.formats import linear
from qanom_seq2seq.model.seq2seq import Vocabulary
from qanom_seq2seq.parser.drafts import Draft, Rules
from qanom_seq2seq.scheme import Predicate


class ValidTargets(LogitsProcessor):
    """Every answer is a run of its sentence's words, and every question is of the grammar.

    `sources` has the tokens and the predicate of each input, in order.
    """

    def __init__(self, tokenizer: Any, sources: Sequence[tuple[Sequence[str], Predicate]]) -> None:
        known = Vocabulary(tokenizer.backend_tokenizer)
        rules = (
            Rules(linear.spelled(tokens), predicate, known.pieces, known.question_mark, known.end)
            for tokens, predicate in sources
        )
        self._end, self._empty = known.end, list(map(Draft, rules))
        self._drafts: dict[tuple[int, ...], Draft] = {}
        """Of the last step, by the source's number and the pieces so far."""

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        rows_each, drafts = len(input_ids) // len(self._empty), {}
        masked = torch.full_like(scores, -torch.inf)
        for row, pieces in enumerate(input_ids[:, 1:].tolist()):
            key = (row // rows_each, *pieces)
            draft = self._drafts[key[:-1]].after(key[-1], 0) if pieces else self._empty[key[0]]
            drafts[key], allowed = draft, draft.allowed or [self._end]
            masked[row, allowed] = scores[row, allowed]
        self._drafts = drafts
        return masked
