from dataclasses import replace

from qanom_seq2seq.corpora.plain import parse_group
from qanom_seq2seq.corpora.tne import Complement, LinkedDocument, NounPhrase
from qanom_seq2seq.formats.conllu import read_conllu
from qanom_seq2seq.scheme import Document, Predicate, Sentence, Span
from qanom_seq2seq.scoring.links import link_outcomes
from qanom_seq2seq.scoring.meaning import against_complete, against_trees, earlier_answers, rates

TEXT = "Unions did not call off the strike in Lyon.\n"


def sentences(group):
    return [sentence for passage in parse_group(group, "test") for sentence in passage]


def test_each_kind_of_fault_is_counted():
    gold = sentences(
        f"{TEXT}  call v call+off not | Who didn't call off something? Unions"
        " | What didn't someone call off? the strike\n  strike n strike future"
    )
    ours = sentences(
        f"{TEXT}  call v call | Who called? Unions | What did someone call something for? strike"
        " | Where did someone call? in Lyon\n  Unions n unite"
    )
    assert rates(against_complete(gold, gold))["wholly_right"] == (2, 2)
    assert rates(against_complete(ours, gold)) == {
        "events_found": (1, 2),
        "spurious_events": (1, 2),
        "verb": (0, 1),
        "polarity": (0, 1),
        "negations_kept": (0, 1),
        "modality": (1, 1),
        "answers_found": (2, 2),
        "spurious_answers": (1, 3),
        "roles": (1, 2),
        "wholly_right": (0, 2),
    }


def test_verbs_are_judged_by_their_gold_dependents(tmp_path):
    words = [("Never", "ADV", 2, "advmod"), ("give", "VERB", 0, "root")]
    words += [("up", "ADP", 2, "compound:prt"), ("trying", "VERB", 2, "xcomp")]
    words += [("without", "SCONJ", 6, "mark"), ("asking", "VERB", 2, "advcl")]
    lines = (f"{n}\t{w}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(words, 1))
    (tmp_path / "a.conllu").write_text("".join(lines))
    [tree] = read_conllu(tmp_path / "a.conllu")
    verbs = {1: "give", 3: "try", 5: "ask"}
    found = tuple(Predicate(i, verb, "verb", is_negated=True) for i, verb in verbs.items())
    assert rates(against_trees([Sentence(tree.tokens, found)], [tree])) == {
        "negations_kept": (1, 1),
        "particles_kept": (0, 1),
        "others_negated": (2, 2),
        "uncued_negated": (1, 1),
    }


def test_earlier_answers_are_judged_by_the_links_of_their_noun():
    first, second = sentences(
        "Police seized a yacht in Malta.\n+ The seizure surprised us.\n"
        "  seizure n seize | What was seized? ^yacht | Where was something seized? ^in Malta"
    )
    [predicate] = second.predicates
    qas = tuple(replace(qa, answers=(replace(qa.answers[0], score=0.7),)) for qa in predicate.qas)
    parsed = [first, replace(second, predicates=(replace(predicate, qas=qas),))]
    links = tuple(
        Complement((preposition,), (NounPhrase(0, Span(*span)),))
        for preposition, span in (("by", (0, 1)), ("of", (2, 4)))
    )
    outcomes = link_outcomes([parsed], [LinkedDocument(Document("", ()), {(1, 1): links})], 2)
    assert outcomes.at(0.5) == {"context_precision": 0.5, "context_recall": 0.5}
    assert outcomes.at(0.8) == {"context_precision": 0, "context_recall": 0}


def test_an_earlier_answer_needs_the_words_and_the_role():
    def second(qas):
        [[_, sentence]] = parse_group(f"Ada sold the mill.\n+ The sale.\n  sale n sell | {qas}", "")
        return [sentence]

    gold = second("Who sold something? ^Ada | What was sold? ^the mill")
    found = second("What was sold? ^mill ; ^Ada ; The")
    assert rates(earlier_answers(found, gold)) == {"right": (1, 2), "found": (1, 2)}
