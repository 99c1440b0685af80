"""A row of the dataset, with the target that a sequence-to-sequence model wrote for it."""

from qanom_seq2seq.formats.fields import Json, checked_pos, checked_sentence, field, tokens_field
from qanom_seq2seq.formats.linear import read_target
from qanom_seq2seq.scheme import Predicate, Sentence


def predicted_sentence(row: Json, keep_faults: bool) -> Sentence:
    """Only "prediction" is read: the row's "target" and "qas" are the gold annotation."""
    written, tokens = field(row, "prediction", str), tokens_field(row, "tokens")
    predicate = Predicate(
        field(row, "predicate_idx", int),
        field(row, "verb_form", str),
        checked_pos(field(row, "pos", str, "noun")),
        field(row, "is_verbal", bool, True),
    )
    predicate = read_target(written, tokens, predicate, keep_faults)
    sentence = Sentence(tokens, (predicate,), field(row, "sent_id", str, ""))
    return checked_sentence(sentence, keep_faults)
