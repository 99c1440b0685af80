"""Decoding with the sequence-to-sequence generator: a beam search over the pieces that may come."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import torch

from qanom_seq2seq.formats import linear
from qanom_seq2seq.model.batching import map_batches, padded
from qanom_seq2seq.model.seq2seq import PADDING, Seq2Seq
from qanom_seq2seq.model.sequence import window_around
from qanom_seq2seq.model.t5 import DecoderCache
from qanom_seq2seq.parser.drafts import Draft, Rules
from qanom_seq2seq.parser.query import Argument, Query
from qanom_seq2seq.scheme import Span

END_PENALTY = 2.0
"""Off the end's log probability, so that doubtful answers are written and get their scores."""


class _Prompt(NamedTuple):
    pieces: list[int]
    rules: Rules
    start: int
    """Of the window, in the sentence."""


class _Beam(NamedTuple):
    score: float
    prompt: int
    row: int
    """In the cache, as it was before the last piece."""
    piece: int
    draft: Draft


@torch.inference_mode()
def write(
    generator: Seq2Seq, queries: Sequence[Query], batch_size: int, beams: int = 1
) -> list[list[Argument]]:
    """Each predicate's answers, left to right."""
    prompts = [_prompt(generator, query) for query in queries]
    run = partial(_search, generator, beams)
    drafts = map_batches(run, prompts, lambda prompt: len(prompt.pieces), batch_size)
    return list(map(_arguments, drafts, queries, prompts))


def _prompt(generator: Seq2Seq, query: Query) -> _Prompt:
    vocabulary = generator.vocabulary
    start, end = window_around(query.predicate.index, len(query.tokens))
    words = linear.spelled(query.tokens[start:end])
    predicate = replace(query.predicate, index=query.predicate.index - start)
    rules = Rules(words, predicate, vocabulary.pieces, vocabulary.question_mark, vocabulary.end)
    return _Prompt(vocabulary.sequence(linear.source(words, predicate)), rules, start)


def _arguments(draft: Draft, query: Query, prompt: _Prompt) -> list[Argument]:
    arguments = []
    for question, answer in sorted(draft.arguments, key=lambda argument: argument[1].span):
        if (score := query.score(answer.score or 0)) >= query.threshold:
            span = Span(answer.span.start + prompt.start, answer.span.end + prompt.start)
            arguments.append((question, replace(answer, span=span, score=score)))
    return arguments


def _search(generator: Seq2Seq, width: int, prompts: list[_Prompt]) -> list[Draft]:
    """Each draft that ends narrows its beam. The likeliest by the piece wins, not the shortest."""
    device = generator.output.device
    cache = generator.read(padded([prompt.pieces for prompt in prompts], PADDING).to(device))
    beams = [_Beam(0, i, i, generator.opening, Draft(p.rules)) for i, p in enumerate(prompts)]
    ended: list[list[tuple[float, Draft]]] = [[] for _ in prompts]
    length = 0
    while beams:
        if (rows := [beam.row for beam in beams]) != list(range(len(cache.owners))):
            cache = cache.select(torch.tensor(rows, device=device))
        longer = _longer(generator, cache, beams, [width - len(own) for own in ended])
        beams, length = [beam for beam in longer if beam.draft.allowed], length + 1
        for beam in longer:
            if not beam.draft.allowed:
                ended[beam.prompt].append((beam.score / length, beam.draft))
    return [max(own, key=itemgetter(0))[1] for own in ended]


def _longer(
    generator: Seq2Seq, cache: DecoderCache, beams: list[_Beam], widths: list[int]
) -> list[_Beam]:
    """For each prompt the best drafts that are one piece longer, best first.

    Doubt that there is another answer counts in full against its score. Doubt about a piece counts
    half, since much of it is over where the answer begins or ends.
    """
    device = generator.output.device
    allowed = padded([beam.draft.allowed for beam in beams], PADDING)
    last = torch.tensor([beam.piece for beam in beams], device=device)
    logs = generator.next_pieces(last, cache, allowed.to(device)).cpu()
    is_end = allowed == generator.vocabulary.end
    goes_on = logs.masked_fill(is_end, -torch.inf).logsumexp(1).tolist()
    logs = logs - END_PENALTY * is_end
    logs, choices = logs.topk(min(max(widths), logs.shape[1]))
    options: dict[int, list[tuple[float, int, int, float]]] = {}
    for row, own in enumerate(zip(allowed.gather(1, choices).tolist(), logs.tolist(), strict=True)):
        options.setdefault(beams[row].prompt, []).extend(
            (beams[row].score + log, row, piece, log)
            for piece, log in zip(*own, strict=True)
            if piece != PADDING
        )
    return [
        _Beam(score, prompt, row, piece, beams[row].draft.after(piece, goes_on[row] + log / 2))
        for prompt, own in options.items()
        for score, row, piece, log in sorted(own, reverse=True)[: widths[prompt]]
    ]
