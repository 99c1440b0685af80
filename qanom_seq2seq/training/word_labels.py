"""The detector's examples. Each corpus knows only some things of a word, so a tag is a set."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qanom_seq2seq.corpora.propbank import PropTree
from qanom_seq2seq.formats.conllu import Tree
from qanom_seq2seq.model.detector import Tag
from qanom_seq2seq.model.traits import FARTHEST_PARTICLE, MOST_READINGS, Traits
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.text.inflection import verb_forms, verb_lemma
from qanom_seq2seq.text.lexicon import is_derived, verbs_for_noun
from qanom_seq2seq.training import treebank_traits

# Sets of tags, as bits.
OTHER, VERB, NOUN, VERBAL_NOUN = (1 << tag for tag in Tag)
ANY = OTHER | VERB | NOUN | VERBAL_NOUN

_SET_PHRASE = re.compile(r"in (addition|order) \S*|\S* according to|\S* including \S*")
"""Around a word that the crowd often calls verbal, and that is no predicate."""
_NEGATIVE = re.compile(
    r"not|n.t|never|no|n(ei|on).*|nor|without|(fail|refus|lack|absen|un|inab|den|prevent).*"
)
_EVENT_SUFFIX = re.compile(r"(ion|ment|ing|al|[ae]nce|ure|age|th|y|sis)$")


class WordLabel(NamedTuple):
    tags: int = ANY
    traits: Traits = Traits()
    is_candidate: bool = False
    """Whether the crowd judged it as a noun, which its tagger now and then got wrong."""
    annotator: str = ""
    """Who judged the candidate, if one person did."""


class LabelledWords(NamedTuple):
    words: tuple[str, ...]
    labels: tuple[WordLabel, ...]


def from_annotation(sentences: Iterable[Sentence], is_dense: bool) -> list[LabelledWords]:
    """One example a text, which joins what the nominal and the verbal corpora say about it.

    Dense annotation is a consolidated judgement, but may leave candidates out, as may a sentence
    that the annotation tool exported before it was finished.
    """
    texts: dict[tuple[str, ...], dict[int, Predicate]] = defaultdict(dict)
    for sentence in sentences:
        texts[sentence.tokens].update((p.index, p) for p in sentence.predicates)
    examples = []
    for words, labelled in texts.items():
        covered = {predicate.pos for predicate in labelled.values()}
        is_complete = not is_dense and not any(p.is_partial for p in labelled.values())
        labels = []
        for index, word in enumerate(words):
            if predicate := labelled.get(index):
                labels.append(_annotated(predicate, words, is_dense))
                continue
            tags = ANY
            if "verb" in covered and "-" not in word and verb_lemma(word) != "be":
                tags &= ~VERB
            if "noun" in covered and is_complete and is_derived(word):
                tags &= ~(VERBAL_NOUN | NOUN)
            labels.append(WordLabel(tags))
        examples.append(LabelledWords(words, tuple(labels)))
    return examples


def from_plain(sentence: Sentence) -> LabelledWords:
    """The plain corpus lists every predicate, and each verbal noun for a person or a thing."""
    labels = [
        WordLabel(OTHER | NOUN, Traits(is_event=False if verbs_for_noun(word) else None))
        for word in sentence.tokens
    ]
    for predicate in sentence.predicates:
        tags = _tag(predicate) if predicate.is_event else NOUN | VERBAL_NOUN
        labels[predicate.index] = WordLabel(tags, _traits(predicate, sentence.tokens))
    return LabelledWords(sentence.tokens, tuple(labels))


def from_treebank(annotated: PropTree) -> LabelledWords:
    tree = annotated.tree
    labels = [_tagged(tree, index) for index in range(len(tree.words))]
    for proposition in annotated.propositions:
        labels[proposition.word] = WordLabel(labels[proposition.word].tags)
    for predicate, _ in treebank_traits.predicates(annotated):
        traits = _traits(predicate, tree.tokens)
        if predicate.pos == "verb":
            traits = traits._replace(is_past=tree.words[predicate.index].xpos in ("VBD", "VBN"))
        # PropBank has rolesets for many nouns that QANom calls plain, such as "sign" and "right".
        is_doubtful = predicate.pos == "noun" and is_derived(tree.tokens[predicate.index])
        labels[predicate.index] = WordLabel(_tag(predicate) | NOUN * is_doubtful, traits)
    return LabelledWords(tree.tokens, tuple(labels))


def _tagged(tree: Tree, index: int) -> WordLabel:
    """Of a word that PropBank does not label."""
    word = tree.words[index]
    if word.upos == "NOUN":
        is_thing = is_derived(word.form) and not _EVENT_SUFFIX.search(word.lemma)
        tags = NOUN | VERBAL_NOUN if verbs_for_noun(word.form) else ANY & ~VERB
        return WordLabel(tags, Traits(is_event=False if is_thing else None))
    if treebank_traits.is_main_verb(tree, index):
        return WordLabel(VERB)
    # A noun within a name is often a candidate in QANom, but it names no event there.
    return WordLabel(OTHER | NOUN if word.upos == "PROPN" else OTHER)


def _annotated(predicate: Predicate, words: Sequence[str], is_dense: bool) -> WordLabel:
    index, is_noun = predicate.index, predicate.pos == "noun"
    if _SET_PHRASE.fullmatch(" ".join(["", *words, ""][index : index + 3]).lower()):
        return WordLabel(OTHER | NOUN)
    if predicate.is_negated is None:
        traits = _implied_traits(predicate, words)
    else:
        traits = _traits(predicate, words)
    annotator = predicate.annotator if is_noun and not is_dense else ""
    return WordLabel(_tag(predicate), traits, is_noun, annotator)


def _tag(predicate: Predicate) -> int:
    if predicate.pos == "verb":
        return VERB if predicate.is_verbal else OTHER
    return VERBAL_NOUN if predicate.is_verbal else NOUN


def _traits(predicate: Predicate, words: Sequence[str]) -> Traits:
    """Of a predicate whose verb is given in full, with its particle."""
    traits = Traits(predicate.is_negated, predicate.modality, predicate.is_event)
    word = words[predicate.index].lower()
    if predicate.pos == "noun":
        verbs = verbs_for_noun(word)[:MOST_READINGS]
        is_listed = predicate.verb_form in verbs
        return traits._replace(reading=verbs.index(predicate.verb_form) if is_listed else None)
    stem, _, particle = predicate.verb_form.partition(" ")
    following = ["", *(w.lower() for w in words[predicate.index + 1 :][:FARTHEST_PARTICLE])]
    is_past, is_other = (stem == verb_lemma(word, is_past) for is_past in (True, False))
    if is_past == is_other:  # The word is no homograph, so its spelling may tell.
        forms = {name for name, form in verb_forms(stem).items() if form == word}
        is_past, is_other = bool(forms & {"past", "past_participle"}), "stem" in forms
    return traits._replace(
        is_past=is_past if is_past != is_other else None,
        particle=following.index(particle) if particle in following else None,
    )


def _implied_traits(predicate: Predicate, words: Sequence[str]) -> Traits:
    """The crowd is careless of polarity and modality, so only its clearest cases count."""
    questions = [qa.question for qa in predicate.qas]
    if not questions:
        return Traits()
    before = words[max(0, predicate.index - 8) : predicate.index + 2]
    has_cue = any(_NEGATIVE.fullmatch(word.lower()) for word in before)
    traits = Traits(is_negated=has_cue if {q.is_negated for q in questions} == {has_cue} else None)
    if all(q.aux in ("did", "was") or (not q.aux and q.inflection == "past") for q in questions):
        return traits._replace(modality="actual")
    if len(questions) > 1 and {q.modality for q in questions} in ({"future"}, {"possible"}):
        return traits._replace(modality=questions[0].modality)
    return traits
