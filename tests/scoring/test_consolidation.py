import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.scheme import QA, Answer, Predicate, Sentence, Span, parse_question
from qanom_seq2seq.scoring.agreement import reviews
from qanom_seq2seq.scoring.consolidation import align, consolidate, merge
from qanom_seq2seq.text.inflection import verb_forms

WHO, WHAT = "Who approved something?", "What did someone approve?"
PASSIVE, WHEN = "What was approved?", "When was something approved?"
NO = Predicate(0, "approve", is_verbal=False)


def label(qas, verb="approve", **more):
    def qa(text, spans):
        answers = tuple(Answer(Span(*span)) for span in spans)
        return QA(parse_question(text, verb_forms(verb)), text, answers)

    return Predicate(0, verb, qas=tuple(qa(*item) for item in qas.items()), **more)


def spans(predicate):
    return sorted(answer.span for _, answer in predicate.arguments())


def test_what_either_annotator_found_is_kept():
    merged = merge([label({WHO: [(1, 2)]}), label({WHO: [(1, 2)], WHEN: [(5, 7)]})])
    assert merged == label({WHO: [(1, 2)], WHEN: [(5, 7)]})


def test_two_wordings_of_one_question_become_the_first():
    merged = merge([label({WHAT: [(1, 4)]}), label({PASSIVE: [(2, 4), (6, 7)]})])
    assert merged == label({WHAT: [(2, 4), (6, 7)]})


def test_a_majority_settles_the_role_and_the_words():
    labels = [label({WHO: [(2, 3)]}), label({WHAT: [(1, 3)]}), label({WHAT: [(1, 3)]})]
    assert merge(labels) == label({WHAT: [(1, 3)]})


def test_an_answer_that_both_gave_beats_one_that_overlaps_it():
    merged = merge([label({WHAT: [(0, 8)]}), label({WHAT: [(0, 6)], WHEN: [(7, 8)]})])
    assert spans(merged) == [(0, 6), (7, 8)]


def test_a_tied_vote_is_verbal_and_a_majority_wins():
    yes = label({WHO: [(1, 2)]})
    assert merge([NO, yes]) == yes
    assert merge([NO, yes, NO]) == NO


def test_questions_follow_the_verb_that_wins():
    merged = merge([label({}), label({"Who endorsed something?": [(1, 2)]}, "endorse")])
    assert merged == label({WHO: [(1, 2)]})


def test_rows_say_what_is_left_to_settle():
    first = label({WHO: [(0, 1), (2, 3)], WHAT: [(4, 7)], WHEN: [(9, 10)]})
    second = label({WHO: [(0, 1)], PASSIVE: [(2, 3), (4, 5), (6, 8)]})
    rows = align([first, second])
    verdicts = ["agreed", "roles differ", "answers differ", "not given by all"]
    assert [row.verdict for row in rows] == verdicts
    assert [[p.span for p in cell] for cell in rows[2].cells] == [[(4, 7)], [(4, 5), (6, 8)]]


@pytest.mark.parametrize(
    ("other", "aspect"),
    [("What didn't someone approve?", "negation"), ("What might someone approve?", "modality")],
)
def test_negation_and_modality_are_disagreements_that_the_majority_settles(other, aspect):
    usual, odd = label({WHAT: [(1, 2)]}), label({other: [(1, 2)]})
    assert [row.verdict for row in align([usual, odd])] == [f"{aspect} differs"]
    assert merge([odd, usual, label({PASSIVE: [(1, 2)]})]) == usual
    assert merge([usual, odd, odd]) == odd
    ours, gold = ([Sentence(("approval", "x"), (one,))] for one in (odd, usual))
    (review,) = reviews({"ada": ours}, gold)
    assert review.feedback[0].differences == [
        f"Other {aspect}: “x” answers “{WHAT}”, not “{other}”"
    ]


def test_every_question_follows_the_stance_that_wins():
    said = {"is_negated": True, "modality": "future", "is_event": True}
    denied = label({"Who won't approve something?": [(1, 2)]}, **said)
    odd = label({WHEN: [(5, 7)]}, is_negated=False, modality="actual", is_event=False)
    both = {"Who won't approve something?": [(1, 2)], "When won't something be approved?": [(5, 7)]}
    assert merge([odd, denied, denied]) == label(both, **said)
    ours, gold = ([Sentence(tuple("abcdefg"), (one,))] for one in (odd, denied))
    assert reviews({"ada": ours}, gold)[0].feedback[0].differences[:3] == [
        "Should be negated",
        "The modality should be “future”, not “actual”",
        "Should be an event",
    ]


@st.composite
def labels(draw):
    cuts = sorted(draw(st.sets(st.integers(0, 14), max_size=8)))
    qas = {}
    for span in zip(cuts[::2], cuts[1::2], strict=False):
        qas.setdefault(draw(st.sampled_from([WHO, WHAT, PASSIVE, WHEN])), []).append(span)
    return label(qas)


@given(st.lists(labels(), min_size=1, max_size=4))
def test_a_merge_invents_nothing_and_drops_only_what_overlaps(given):
    kept, offered = spans(merge(given)), [span for one in given for span in spans(one)]
    assert set(kept) <= set(offered)
    assert all(sum(bool(span.overlap(other)) for other in kept) == 1 for span in kept)
    assert all(any(map(span.overlap, kept)) for span in offered)
    assert sorted(p.span for row in align(given) for c in row.cells for p in c) == sorted(offered)


@given(labels())
def test_full_agreement_changes_nothing(one):
    assert merge([one, one]) == one


def test_only_shared_items_are_consolidated_and_their_origin_is_kept():
    shared, other = ("approval", "a", "b"), ("approval", "c")
    work = {
        "ada": [Sentence(shared, (label({WHO: [(1, 2)]}, extra={"prefilled": "True"}),), "s")],
        "ben": [Sentence(other, (NO,), "t"), Sentence(shared, (NO,), "another id")],
    }
    (sentence,), alone = consolidate(work)
    assert (sentence, alone) == (work["ada"][0], 1)
    assert sentence.predicates[0].annotator == "automatic merge"
    assert sentence.predicates[0].extra == {
        "source_worker_ids": "ada~!~ben",
        "prefilled": True,
    }
    settled = [Sentence(shared, (NO,), "s")]
    assert consolidate(work, settled) == (settled, 1)
    with pytest.raises(InputError, match="two annotators"):
        consolidate({"ada": work["ada"]})
