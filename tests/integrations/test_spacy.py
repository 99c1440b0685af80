import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.integrations.spacy_extensions import store
from qanom_seq2seq.parser.parser import Parser
from qanom_seq2seq.scheme import QA, Answer, Predicate, Question, Span
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.segment import segment

TEXT = "The sky is blue.\n\nThe  removal of\nthe well-fed geese was swift."


@pytest.fixture
def blank(fast_pipe, monkeypatch):
    """Makes pipelines whose components share the parser that is loaded already."""

    def load(model, *, variant, device, dtype):
        assert (model, variant, device, dtype) == (None, "fast", None, None)
        return fast_pipe.parser

    def make(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("qanom", config={"variant": "fast", **config})
        return nlp

    monkeypatch.setattr(Parser, "load", load)
    return make


def summary(doc):
    return [
        (p.token.text, [(qa.question, [answer.text for answer in qa.answers]) for qa in p.qas])
        for p in doc._.qanom
    ]


def test_the_factory_is_found_without_an_import():
    code = "import spacy; assert spacy.blank('en').has_factory('qanom')"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_predicates_and_answers_are_spacys_tokens(blank, fast_pipe):
    doc = blank()(TEXT)
    [removal] = doc._.qanom
    assert (removal.token.text, removal.verb_form) == ("removal", "remove")
    assert [token.text for token in doc if token._.qanom] == ["removal"]
    assert removal.token._.qanom == removal
    answers = [answer for qa in removal.qas for answer in qa.answers]
    assert any("well-fed geese" in answer.text for answer in answers)
    assert [(span.text, span.label_) for span in doc.spans["qanom"]] == [
        (answer.text, qa.role) for qa in removal.qas for answer in qa.answers
    ]
    words = [token.text for token in doc[6:] if not token.is_space]
    assert [qa.question for qa in removal.qas] == [
        qa["question"] for qa in fast_pipe({"tokens": words})[0]["qas"]
    ]


def test_the_docs_own_sentences_are_kept(blank):
    nlp = blank()
    words = ["The", "removal", "of", "the", "geese", "by", "the", "queen"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[word in ("The", "by") for word in words]))
    assert doc.spans["qanom"]
    assert all(span.end <= words.index("by") for span in doc.spans["qanom"])


def test_pipe_batches_across_documents(blank, fast_pipe):
    nlp = blank()
    texts = [TEXT, "", " \n", "The arrival of the queen was late."]
    batches = []
    with fast_pipe.parser.detector.register_forward_hook(lambda *call: batches.append(call)):
        docs = list(nlp.pipe(texts))
    assert len(batches) == 1
    assert [summary(doc) for doc in docs] == [summary(nlp(text)) for text in texts]
    assert [len(doc._.qanom) for doc in docs] == [1, 0, 0, 1]


def test_a_parse_survives_saving_and_merging(blank):
    nlp = blank()
    doc = nlp(TEXT)
    expected = summary(doc)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [restored] = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert expected
    assert summary(restored) == summary(doc) == expected


def test_a_parse_moves_with_its_text_into_a_part_or_a_whole(blank):
    nlp = blank()
    doc, other = nlp(TEXT), nlp("The arrival of the queen was late.")
    assert summary(doc[5:].as_doc(copy_user_data=True)) == summary(doc)
    assert summary(doc[:5].as_doc(copy_user_data=True)) == []
    word = doc._.qanom[0].token.i
    assert summary(doc[word : word + 1].as_doc(copy_user_data=True)) == [("removal", [])]
    joined = Doc.from_docs([other, doc, other])
    assert summary(joined) == summary(other) + summary(doc) + summary(other)
    assert [token.text for token in joined if token._.qanom] == ["arrival", "removal", "arrival"]


def test_new_fields_and_earlier_answers_are_there():
    doc = spacy.blank("en")("Ada came. No sale followed.")
    parse = segment(doc.text)
    answer = Answer(Span(0, 1), 0.5, sentences_back=1, statement="Ada did not sell.")
    qa = QA(Question("who"), "Who?", (answer,), contextual_question="Who, then?")
    sale = Predicate(1, "sell", qas=(qa,), is_negated=True, modality="actual", is_event=True)
    sentences = parse.sentences[0], replace(parse.sentences[1], predicates=(sale,))
    store(doc, predicate_dicts(replace(parse, sentences=sentences)))
    [found] = doc._.qanom
    assert (found.is_negated, found.modality, found.is_event) == (True, "actual", True)
    assert found.qas[0][3:] == ([doc[0:1]], [0.5], ["Ada did not sell."], "Who, then?")


def test_a_doc_saved_by_the_release_keeps_its_parse():
    saved = DocBin().from_disk(Path(__file__).parents[1] / "samples/release/parse.spacy")
    [doc] = saved.get_docs(spacy.blank("en").vocab)
    assert doc[5]._.qanom.verb_form == "sell"
    assert [answers for _, answers in summary(doc)[0][1]] == [["Ada"], ["the mill"], ["Norland"]]


def test_a_saved_pipeline_keeps_its_options(blank, tmp_path):
    blank(generate_qas=False).to_disk(tmp_path)
    assert summary(spacy.load(tmp_path)(TEXT)) == [("removal", [])]


def test_a_bad_option_is_refused(blank):
    with pytest.raises(InputError, match="threshold must be between 0 and 1"):
        blank(threshold=2.0)
