import csv
import gzip
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.annotations import read_annotations
from qanom_seq2seq.formats.bank import bank_record, parse_record
from qanom_seq2seq.formats.parses import document_from_record
from qanom_seq2seq.formats.qanom_csv import parse_qanom_csv, write_qanom_csv
from qanom_seq2seq.scheme import (
    MODALITIES,
    QA,
    Answer,
    Document,
    Predicate,
    Sentence,
    Span,
    parse_question,
)
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.own_forms import read_question
from qanom_seq2seq.text.segment import segment

GOLD_PATH = Path(__file__).parents[1] / "samples/gold.csv"
GOLD, CSV = read_annotations(GOLD_PATH), GOLD_PATH.read_text(encoding="utf-8")


def qa(text, answers):
    return QA(parse_question(text, verb_forms("sell")), text, tuple(answers))


def through_csv(sentence):
    file = io.StringIO(newline="")
    write_qanom_csv([sentence], file)
    [read] = parse_qanom_csv(io.StringIO(file.getvalue(), newline=""), "file")
    return read


def through_bank(sentence):
    return parse_record(json.loads(json.dumps(bank_record(sentence))))


def parse_record_of(sentence):
    document = Document.from_tokens(sentence.tokens, sentence.predicates)
    return {"id": sentence.id, "text": document.text, "predicates": predicate_dicts(document)}


def through_parse(sentence):
    [read] = document_from_record(parse_record_of(sentence) | {"tokens": sentence.tokens}).sentences
    return replace(read, offsets=())


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "file").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_annotations(tmp_path / "file")

    return read_text


QUESTIONS = [
    "Who sells something?",
    "Who sold something to someone?",
    "What might not have been sold?",
    "What did someone sell something to do?",
    "Why is something being sold by doing something?",
    "How much won't someone sell somewhere?",
]
scores = st.none() | st.floats(0, 1)
answers = st.builds(Answer, st.builds(Span, st.integers(0, 1), st.integers(2, 3)), scores)
qas = st.builds(qa, st.sampled_from(QUESTIONS), st.lists(answers, max_size=2))
predicates = st.builds(
    Predicate,
    st.integers(0, 2),
    st.just("sell"),
    st.sampled_from(["noun", "verb"]),
    st.booleans(),
    st.lists(qas, max_size=3, unique_by=lambda qa: qa.text).map(tuple),
    scores,
    is_negated=st.none() | st.booleans(),
    modality=st.sampled_from([None, *MODALITIES]),
    is_event=st.none() | st.booleans(),
)
sentences = st.builds(
    Sentence,
    st.tuples(*[st.text("aé,;\"=-'\n\t\xa0", min_size=1, max_size=3)] * 3),
    st.lists(predicates, min_size=1, unique_by=lambda p: p.index).map(
        lambda found: tuple(sorted(found, key=lambda p: p.index))
    ),
    st.sampled_from(["", "007", "NA", "a, b", "=1+1", "'=1", "-5", "'-5"]),
)


@pytest.mark.parametrize("through", [through_csv, through_bank, through_parse])
@given(sentence=sentences)
def test_a_sentence_comes_back_exactly(through, sentence):
    assert through(sentence) == sentence


@pytest.mark.parametrize("through", [through_csv, through_bank])
def test_an_edit_is_written_in_place_of_the_source(through):
    source = through(GOLD[0])
    for name, value in [("extra", {"=note": "=1"}), ("annotator", "=b"), ("is_partial", True)]:
        edited = (replace(predicate, **{name: value}) for predicate in source.predicates)
        read = through(replace(source, predicates=tuple(edited)))
        assert [getattr(predicate, name) for predicate in read.predicates] == [value, value]
    shortened = replace(source, predicates=source.predicates[1:])
    assert through(shortened) == shortened


@pytest.mark.parametrize("through", [through_csv, through_bank, through_parse])
@pytest.mark.parametrize(
    ("verb", "texts"),
    [
        ("call off", ["Who calls off something?", "What wasn't called off?"]),
        ("take place", ["What took place?", "Where will something take place?"]),
        ("put up", ["Who puts up with something?", "What did someone put up with?"]),
        ("be", ["Who is something?", "Who was something?", "What is someone?"]),
        ("be", ["What wasn't someone?", "Who might be something?", "When was someone something?"]),
    ],
)
def test_multiword_verbs_and_the_copula_come_back(through, verb, texts):
    answers = (Answer(Span(0, 1), length=5), Answer(Span(2, 3)))
    qas = tuple(QA(parse_question(text, verb_forms(verb)), text, answers) for text in texts)
    sentence = Sentence(("state-run", "is", "it"), (Predicate(1, verb, "verb", qas=qas),))
    assert through(sentence) == sentence


@given(sentence=sentences)
def test_no_cell_of_qanom_csv_is_a_formula(sentence):
    file = io.StringIO(newline="")
    write_qanom_csv([sentence], file)
    cells = {cell for row in csv.reader(io.StringIO(file.getvalue(), newline="")) for cell in row}
    starts = {cell.lstrip()[:1] for cell in cells if not cell.startswith("-5")}
    assert not starts & set("=+-@")


def test_several_workers_on_one_word_stay_apart(read):
    header, first, *_ = CSV.splitlines(keepends=True)
    [sentence] = read(header + first + first.replace("model,True", "other,False"))
    assert [(p.index, p.is_verbal, p.annotator) for p in sentence.predicates] == [
        (3, True, "model"),
        (3, False, "other"),
    ]
    with pytest.raises(InputError, match="twice"):
        bank_record(sentence)


def test_a_spaced_or_empty_token_moves_no_index():
    sentence = Sentence(("", "New York", "sales"), (Predicate(2, "sell"),))
    assert through_csv(sentence).tokens == ("\xa0", "New\xa0York", "sales")


@pytest.mark.parametrize(
    "changes",
    [
        {"True": "TRUE", "False": "FALSE", "\n": "\r\n"},
        {",0:2,": ",00:02,", ",15:17,": ",15:17:00,", ",3,": ",3.0,"},
        {"qasrl_id": "\ufeffAnnotations\n\nSent ID", "is_verbal": "Is Verbal"},
        {",who,,,,something,,,": ",Who,_,_,_,something,_,_,"},
        {",wh,": ",question_word,"},
        {"What was approved": "What\xa0was  approved"},
        {"model,True,approve,What": " model ,True,approve,What"},
        {"é surprised the owners .,9": "e\u0301 surprised the owners .,9"},
    ],
)
def test_qanom_csv_as_people_save_it(read, changes):
    text = CSV
    for old, new in changes.items():
        text = text.replace(old, new)
    assert read(text) == GOLD


def test_the_encoding_is_given_or_marked(read, tmp_path):
    assert read(CSV.encode("utf-16")) == GOLD
    (tmp_path / "windows.csv").write_bytes(CSV.encode("cp1252"))
    assert read_annotations(tmp_path / "windows.csv", encoding="cp1252") == GOLD


def test_an_edited_question_counts_rather_than_its_slots(read):
    edited = read(CSV.replace("Who approved something?", "Where was something approved?"))
    question = edited[0].predicates[0].qas[0].question
    assert (question.role, question.is_passive) == ("where", True)


@pytest.mark.parametrize("text", ["What was not approved?", "What wasn't aproved?"])
def test_the_corpus_spells_some_questions_outside_the_grammar(read, text):
    row = CSV.replace("What was approved?", text).replace(",what,was,", ",what,wasn't,")
    assert read(row)[0].predicates[0].qas[1].question.aux == "wasn't"


def test_rows_may_come_in_any_order(read):
    lines = CSV.splitlines(keepends=True)
    assert read("".join(lines[number] for number in (0, 3, 5, 1, 4, 2, 6))) == GOLD


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("target_idx", "place", "lacks the QANom CSV column target_idx"),
        (",3,approval", ",4,approval", "line 2: 'approval' is token 3, not 4"),
        (",9,owners", ",11,", "line 4: predicate 11 is outside"),
        (",9,owners", ",nine,owners", "line 4: target_idx"),
        ("False,own", "FAUX,own", "line 4: is_verbal must be True or False"),
        ("True,approve,What", "False,approve,What", "line 3: is_verbal differs"),
        ("5:7", "5-7", "line 3: answer_range"),
        ("5:7", "7:7", "line 3: the range 7:7 holds nothing"),
        ("5:7", "5:70", "line 3: the answer 5:70 runs past"),
        ("What was approved?", "Which café?", "line 3: .* its slots say 'What was approved"),
        ("What was approved?", "", "line 3: .* no question"),
        ('May .",2', "May .,2", "line 5: its quotation marks"),
    ],
)
def test_a_bad_row_is_named(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(CSV.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        (CSV.encode("cp1252"), "not UTF-8"),
        ('\n{"text": "No parse."}', "line 2: the record has neither"),
        ('{"id": 1, "predic', "line 1: each line must be one whole JSON object"),
        ("[1]", "not a list"),
    ],
)
def test_a_bad_file_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_jsonl_file_that_opens_with_other_text_is_not_taken_for_csv(tmp_path):
    (tmp_path / "gold.jsonl").write_text("# gold\n" + json.dumps(bank_record(GOLD[0])))
    with pytest.raises(InputError, match="line 1: each line must be one whole JSON object"):
        read_annotations(tmp_path / "gold.jsonl")


def test_a_gzip_file_that_was_cut_short_is_refused(tmp_path):
    (tmp_path / "gold.csv.gz").write_bytes(gzip.compress(CSV.encode())[:-20])
    with pytest.raises(InputError, match="not a whole gzip file"):
        read_annotations(tmp_path / "gold.csv.gz")


def spoiled(value):
    """Copies of a JSON value, each with one part replaced by something else."""
    yield from (None, "x", -1, 1.5, [], [[]], {}, {"x": 1})
    if isinstance(value, dict):
        yield from (value | {key: other} for key in value for other in spoiled(value[key]))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in spoiled(value[0]))


@pytest.mark.parametrize(
    ("write", "parse"), [(bank_record, parse_record), (parse_record_of, document_from_record)]
)
def test_a_malformed_record_is_an_input_error_and_never_a_crash(write, parse):
    refused = 0
    for record in spoiled(write(GOLD[0])):
        try:
            if isinstance(record, dict):
                parse(record)
        except InputError:
            refused += 1
    assert refused > 100


def test_records_that_failed_to_parse_are_left_out(read):
    assert read('{"id": "1", "text": null, "predicates": [], "error": "bad"}') == []
    assert (
        read('{"sentenceId": "1", "sentenceTokens": [], "verbEntries": {}, "error": "bad"}') == []
    )
    assert read(CSV.replace("is_negated", "is_negated,error") + "1" + "," * 19 + "bad") == GOLD


@pytest.mark.parametrize(
    ("judges", "expected"),
    [
        ([[(0, 2)], [(1, 2)], [(0, 2)]], [(0, 2)]),
        ([[(0, 1), (5, 7)], [(0, 1), (4, 7)], [(5, 7), (9, 10)]], [(0, 1), (5, 7)]),
        ([[(0, 2)]] * 5 + [None], [(0, 2)]),
        ([[(0, 2)], [(0, 2)], None], None),
        ([[(0, 2)], [(3, 4)], [(5, 7)]], None),
    ],
)
def test_the_banks_judges_are_consolidated(judges, expected):
    record = bank_record(GOLD[0])
    record["verbEntries"]["3"]["questionLabels"]["What was approved?"]["answerJudgments"] = [
        {"isValid": True, "spans": spans} if spans else {"isValid": False} for spans in judges
    ]
    found = {qa.text: [a.span for a in qa.answers] for qa in parse_record(record).predicates[0].qas}
    assert found.get("What was approved?") == expected


def test_a_parsed_document_comes_back_sentence_by_sentence():
    text = "It rained.  Then came Ana’s sale (of bikes)."
    first, second = segment(text).sentences
    event = Predicate(4, "sell", qas=(qa("Who sold something?", [Answer(Span(2, 3), 0.5)]),))
    document = Document(
        text, (replace(first, id="7:0"), replace(second, id="7:1", predicates=(event,)))
    )
    record = {"id": 7, "text": text, "predicates": predicate_dicts(document)}
    assert document_from_record(record) == document
    with pytest.raises(InputError, match="'sale' is not at characters"):
        document_from_record(record | {"text": " " + text})


@pytest.mark.parametrize(
    ("text", "words"), [("A work-\nload", ["work", "load"]), ("See [it](sale).", ["sale"])]
)
def test_a_parse_of_marks_and_broken_words_as_tokens_still_reads(text, words):
    places = [(word, text.index(word)) for word in words]
    found = [{"predicate": w, "start": at, "end": at + len(w), "qas": []} for w, at in places]
    [sentence] = document_from_record({"text": text, "predicates": found}).sentences
    assert [sentence.tokens[predicate.index] for predicate in sentence.predicates] == words


@pytest.mark.parametrize("through", [through_csv, through_bank, through_parse])
def test_a_verbs_other_past_is_read_back(through):
    texts = "Who lay somewhere?", "Where has someone lain?"
    qas = tuple(QA(read_question(t, "lie"), t, (Answer(Span(0, 1)),)) for t in texts)
    sentence = Sentence(("She", "lay"), (Predicate(1, "lie", "verb", qas=qas),), "s")
    assert through(sentence).predicates == sentence.predicates
    assert bank_record(sentence)["verbEntries"]["1"]["verbInflectedForms"]["past"] == "lay"


def test_a_verbs_other_past_is_read_without_slots():
    header = "qasrl_id,sentence,target_idx,is_verbal,verb_form,question,answer_range"
    [sentence] = parse_qanom_csv([header, "s,She lay,1,True,lie,Who lay somewhere?,0:1"], "file")
    assert sentence.predicates[0].qas[0].question == read_question("Who lied somewhere?", "lie")
