"""Decoding with the pointing generator: choose the answers, then a role and a question for each."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from qanom_seq2seq.model.batching import map_batches
from qanom_seq2seq.model.generator import Generator, PromptBatch, Reading
from qanom_seq2seq.model.sequence import ROLES, Prompt, allowed_roles, allowed_words
from qanom_seq2seq.model.spans import all_spans, span_count
from qanom_seq2seq.parser.query import Argument, Query
from qanom_seq2seq.parser.span_choice import choose_spans
from qanom_seq2seq.scheme import Answer, Question, Span, grammar
from qanom_seq2seq.scheme.grammar import END, WORDS
from qanom_seq2seq.scheme.wording import Wording

_LEAST_MASS = 0.02


@torch.inference_mode()
def point(generator: Generator, queries: Sequence[Query], batch_size: int) -> list[list[Argument]]:
    """Each predicate's answers, left to right."""
    prompts = [(q, generator.format(q.tokens, q.predicate, q.context)) for q in queries]
    run = partial(_point_batch, generator)
    return map_batches(run, prompts, lambda item: len(item[1].encoded.pieces), batch_size)


def _point_batch(generator: Generator, batch: list[tuple[Query, Prompt]]) -> list[list[Argument]]:
    device = generator.is_verb.device
    reading = generator.read(PromptBatch.of([prompt for _, prompt in batch], device))
    probabilities = reading.span_logits.sigmoid().cpu().numpy()
    found = [
        (row, span, answer)
        for row, (query, prompt) in enumerate(batch)
        for span, answer in _answers(probabilities[row], query, prompt.window)
    ]
    arguments: list[list[Argument]] = [[] for _ in batch]
    if found:
        spans = torch.tensor([(row, *span) for row, span, _ in found], device=device)
        wordings = [Wording.of(batch[row][0].predicate) for row, _, _ in found]
        questions = _ask(generator, reading, spans, wordings)
        for (row, _, answer), question in zip(found, questions, strict=True):
            arguments[row].append((question, answer))
    return arguments


def _answers(
    probabilities: NDArray[np.float32], query: Query, window: Span
) -> Iterator[tuple[Span, Answer]]:
    """The answers that score enough, each also as a span of the window."""
    length = window.end - window.start
    probabilities = probabilities[: span_count(length)]
    starts = [start - window.start for start in accumulate(map(len, query.context), initial=0)]
    if query.context:
        first, last = (np.searchsorted(starts, ends.numpy(), "right") for ends in all_spans(length))
        probabilities = probabilities * ((first == last) & (last < len(starts)))
    for span, mass in choose_spans(probabilities, _LEAST_MASS):
        if (score := query.score(mass)) >= query.threshold:
            back = sum(start > span.start for start in starts)
            start = starts[-1 - back]
            yield span, Answer(Span(span.start - start, span.end - start), score, back)


def _ask(
    generator: Generator, reading: Reading, spans: Tensor, wordings: Sequence[Wording]
) -> list[Question]:
    """Pick each answer's likeliest role, then write a question of that role, word by word."""
    vectors = generator.answer_vectors(reading, spans)
    role_ids = _likeliest(generator.role_output(vectors), list(map(allowed_roles, wordings)))
    cache, inputs, verbs = generator.start_questions(reading, spans[:, 0], vectors, role_ids)
    roles = [ROLES[role] for role in role_ids.tolist()]
    states = [grammar.START] * len(roles)
    active = list(range(len(roles)))
    while True:
        allowed = [allowed_words(states[i], roles[i], wordings[i]) for i in active]
        words = _likeliest(generator.next_words(inputs, cache)[:, 0], allowed)
        for i, word in zip(active, words.tolist(), strict=True):
            states[i] = grammar.arcs(states[i])[WORDS[word]]
            if wordings[i].towards(states[i], roles[i]) == {END}:
                states[i] = grammar.arcs(states[i])[END]
        going = [row for row, i in enumerate(active) if states[i].phase != "done"]
        if not going:
            return [state.question for state in states]
        if len(going) < len(active):
            rows = torch.tensor(going, device=words.device)
            cache, words, verbs = cache.select(rows), words[rows], verbs[rows]
            active = [active[row] for row in going]
        inputs = generator.word_inputs(words[:, None], verbs)


def _likeliest(logits: Tensor, allowed: list[Tensor]) -> Tensor:
    return logits.masked_fill(~torch.stack(allowed).to(logits.device), -torch.inf).argmax(-1)
