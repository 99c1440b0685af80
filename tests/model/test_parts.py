import hashlib

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModel, T5Config, T5Model

from qanom_seq2seq.model import bert, t5
from qanom_seq2seq.model.batching import map_batches
from qanom_seq2seq.model.detector import WINDOW_WORDS, windows
from qanom_seq2seq.model.lora import add_adapters, merge_adapters
from qanom_seq2seq.model.packing import PackedRows, PaddedRows
from qanom_seq2seq.model.sequence import ROLES, WORDS, window_around
from qanom_seq2seq.model.spans import all_spans, span_count, span_index
from qanom_seq2seq.model.t5 import T5
from qanom_seq2seq.parser.span_choice import choose_spans
from qanom_seq2seq.scheme import Span
from qanom_seq2seq.text.plain_words import plain_word


@pytest.fixture(params=[PackedRows, PaddedRows])
def each_layout(request, monkeypatch):
    """That of a CPU, and that of a GPU."""
    for module in (bert, t5):
        monkeypatch.setattr(module, "rows_of", request.param)


@pytest.mark.parametrize("kind", ["bert", "roberta", "electra"])
def test_our_bert_computes_what_transformers_does(kind, each_layout):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = AutoConfig.for_model(kind, vocab_size=50, num_hidden_layers=2, **sizes)
    theirs = AutoModel.from_config(config).eval()
    pieces = torch.randint(2, 50, (4, 9))
    mask = torch.arange(9) < torch.tensor([[5], [5], [9], [1]])
    expected = theirs(pieces, mask).last_hidden_state
    torch.testing.assert_close(bert.encode(theirs, pieces, mask)[mask], expected[mask])


@pytest.mark.parametrize("feed_forward", ["relu", "gated-gelu"])
@torch.no_grad()
def test_our_t5_computes_what_transformers_does(feed_forward, each_layout):
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_heads": 3, "num_layers": 2}
    theirs = T5Model(T5Config(vocab_size=50, feed_forward_proj=feed_forward, **sizes)).eval()
    ours = T5(theirs, dropout=0)
    pieces, written = torch.randint(50, (2, 9)), torch.randn(3, 4, 16)
    mask = torch.arange(9) < torch.tensor([[9], [5]])
    rows = torch.tensor([1, 1, 0])
    expected = theirs(pieces[rows], mask[rows], decoder_inputs_embeds=written).last_hidden_state

    encoded = ours.encode(pieces, mask)
    whole = ours.decode(written, ours.start_decoding(encoded, mask, rows))
    cache = ours.start_decoding(encoded, mask, rows)
    stepwise = torch.cat([ours.decode(step, cache) for step in written.split(1, dim=1)], 1)
    torch.testing.assert_close(whole, expected)
    torch.testing.assert_close(stepwise, expected)


def test_merging_adapters_keeps_the_function():
    torch.manual_seed(0)
    model, inputs = torch.nn.Sequential(torch.nn.Linear(5, 4)), torch.randn(3, 5)
    plain = model(inputs)
    add_adapters(model, rank=2)
    torch.nn.init.normal_(model[0].up.weight)
    adapted = model(inputs)
    merge_adapters(model)
    assert isinstance(model[0], torch.nn.Linear)
    assert not torch.allclose(adapted, plain)
    torch.testing.assert_close(model(inputs), adapted)


def test_stored_models_of_format_1_keep_their_vocabulary():
    vocabulary = "|".join([*WORDS, *ROLES]).encode()
    assert hashlib.sha256(vocabulary).hexdigest()[:16] == "8dd161f9ac3e193d"


def test_span_indices_agree():
    spans = [Span(first, last + 1) for first, last in torch.stack(all_spans(7), 1).tolist()]
    assert [span_index(span) for span in spans] == list(range(span_count(7)))


def test_similar_spans_pool_their_probability():
    probabilities = np.zeros(span_count(8), dtype=np.float32)
    for span, value in {(0, 3): 0.25, (1, 3): 0.15, (2, 3): 0.1, (5, 8): 0.3, (4, 5): 0.05}.items():
        probabilities[span_index(Span(*span))] = value
    assert choose_spans(probabilities, least_mass=0.1) == [
        (Span(0, 3), pytest.approx(0.5)),
        (Span(5, 8), pytest.approx(0.3)),
    ]


@given(st.integers(1, 128), st.integers(0, 1000))
def test_chosen_spans_never_overlap_or_count_mass_twice(length, seed):
    probabilities = np.random.default_rng(seed).random(span_count(length), dtype=np.float32) ** 8
    chosen = choose_spans(probabilities, least_mass=0.1)
    edges = [0, *(edge for span, _ in chosen for edge in span), length]
    assert edges == sorted(edges)
    assert sum(mass for _, mass in chosen) <= probabilities.sum() + 1e-3


@given(st.integers(0, 700))
def test_the_detectors_windows_decide_each_word_once(length):
    decided = []
    for seen, kept in windows(length):
        assert seen.end - seen.start <= WINDOW_WORDS
        decided += range(*seen)[kept]
    assert decided == list(range(length))


@given(st.integers(0, 500), st.integers(1, 500))
def test_the_generators_window_holds_the_predicate_and_its_neighbours(index, after):
    start, end = window_around(index, index + after)
    assert 0 <= start <= max(0, index - 64)
    assert index + min(after, 64) <= end <= index + after


@given(st.lists(st.integers(1, 900)), st.integers(1, 8))
def test_batches_keep_order_and_bound_memory(lengths, size):
    def run(batch):
        assert len(batch) == 1 or (len(batch) <= size and len(batch) * max(batch) <= 64 * size)
        return [-length for length in batch]

    assert map_batches(run, lengths, int, size) == [-length for length in lengths]


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("-LRB-", "("),
        ("``", '"'),
        ("’s", "'s"),
        ("Muñoz", "Munoz"),
        ("cafÃ©", "cafe"),
        ("\u200b", "_"),
    ],
)
def test_plain_words(word, plain):
    assert plain_word(word) == plain


@given(
    st.text()
    | st.sampled_from(["</s>", "＜/s＞", "<extra_id_0>", "[SEP]", "[", "\ud800", "x" * 999])
)
def test_any_word_has_pieces_and_none_is_a_control_token(fast_pipe, word):
    detector, generator = fast_pipe.parser.detector.pieces, fast_pipe.parser.generator.format.pieces
    assert 1 <= len(detector(word)) <= 5
    assert not {0, *detector.opening, detector.closing} & set(detector(word))
    assert all(generator.closing < piece < 32_000 for piece in generator(word))
    assert generator(word)
