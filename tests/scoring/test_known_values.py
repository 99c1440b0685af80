"""The published T5 parser's predictions (Klein et al., 2022) against the dev split."""

import pytest

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.scheme import Document
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.scoring import Counts, Tally, by_domain, by_role, score


@pytest.fixture(scope="module")
def gold(data_dir):
    return load_qanom("dev")


@pytest.fixture(scope="module")
def system(data_dir):
    return read_annotations(data_dir / "peer/t5-joint-dev.csv", loose_ranges=True)


def test_the_authors_protocol(system, gold):
    result = score(system, gold, "authors")
    assert result.ua == Counts(3935, 1774, 2848)
    assert result.la == Counts(2875, 2834, 3908)
    assert result.role == Counts(3587, 1524, 1878)


def test_the_papers_protocol(system, gold):
    result = score(system, gold)
    assert (round(100 * result.ua.f1, 1), round(100 * result.la.f1, 1)) == (63.2, 46.1)
    assert Counts.total(by_role(result).values()) == result.la
    domains = by_domain(result)
    assert list(domains) == ["wikinews", "wikipedia"]
    assert Tally.total(domains.values()) == result.tally


def test_gold_is_perfect_through_our_own_tokens_and_sentences(gold):
    records = (
        {"text": document.text, "predicates": predicate_dicts(document)}
        for document in (Document.from_tokens(s.tokens, s.predicates) for s in reversed(gold))
    )
    system = [s for record in records for s in document_from_record(record).sentences]
    assert len(system) > len(gold)
    result = score(system, gold, end_to_end=True, iou=1)
    assert set(result.as_dict().values()) == {1.0}
    assert not result.notes
