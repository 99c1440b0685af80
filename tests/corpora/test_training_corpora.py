from collections import Counter
from itertools import chain

from qanom_seq2seq.corpora.plain import load_plain
from qanom_seq2seq.corpora.propbank import load_propbank
from qanom_seq2seq.corpora.tne import load_tne
from qanom_seq2seq.scheme import is_grammatical
from qanom_seq2seq.training.treebank_traits import predicates


def test_the_plain_corpus_is_grammatical_and_a_fifth_is_held_out():
    train, dev = (list(chain(*load_plain(split))) for split in ("train", "dev"))
    events = [p for sentence in (*train, *dev) for p in sentence.predicates if p.is_event]
    assert len(events) > 13000
    assert all(is_grammatical(qa.question) for p in events for qa in p.qas)
    assert 0.18 < len(dev) / (len(train) + len(dev)) < 0.22


def test_propbank_joins_its_trees(data_dir):
    annotated = load_propbank("dev")
    assert len(annotated) == 1940
    labelled = [(p, a.tree.words[p.index]) for a in annotated for p, _ in predicates(a)]
    assert Counter(word.upos for _, word in labelled).keys() == {"VERB", "NOUN", "AUX"}
    assert {"pick up", "find out"} <= {p.verb_form for p, _ in labelled}
    assert 0.03 < sum(bool(p.is_negated) for p, _ in labelled) / len(labelled) < 0.08


def test_tnes_links_lie_within_our_sentences(data_dir):
    documents = load_tne("dev")
    assert len(documents) == 100
    for document, anchors in documents:
        mentions = [m for own in anchors.values() for link in own for m in link.mentions]
        assert mentions
        assert all(0 <= a < b <= len(document.sentences[n].tokens) for n, (a, b) in mentions)
