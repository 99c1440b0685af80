"""The first step of a parse: find the predicates, and tell each one's verb, polarity and so on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.model.detector import Detector, WordScores
from qanom_seq2seq.model.traits import Traits
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import Predicate, Sentence
from qanom_seq2seq.scheme.question import COPULA
from qanom_seq2seq.text.inflection import verb_lemma
from qanom_seq2seq.text.lexicon import verbs_for_noun
from qanom_seq2seq.text.negation import is_negation_in_subject
from qanom_seq2seq.text.tables import plain

_LIKELY = 0.5
_STATED = ("is_negated", "modality", "is_event")


def detect(detector: Detector, sentences: Sequence[Sentence], options: Options) -> list[Sentence]:
    for name in ("copula", "events_only"):
        if getattr(options, name) and not detector.config.has_traits:
            raise InputError(f"{name} needs a model of format 3, and this one is older")
    threshold = detector.config.threshold if options.threshold is None else options.threshold
    read = [s.tokens if _may_have_predicates(s, options) else () for s in sentences]
    results = []
    for sentence, scores in zip(sentences, detector.score(read, options.batch_size), strict=True):
        candidates = (
            _described(candidate, sentence.tokens, scores[candidate.index].traits, options)
            for candidate in _candidates(sentence.tokens, scores, threshold, options)
        )
        kept = (
            candidate
            for candidate in candidates
            if (candidate.is_verbal or options.return_all_candidates)
            and (candidate.is_event or not options.events_only)
        )
        results.append(replace(sentence, predicates=tuple(kept)))
    return results


def describe(detector: Detector, sentences: Sequence[Sentence], options: Options) -> list[Sentence]:
    """Fill in what given predicates leave open."""
    read = [s.tokens if any(map(_is_open, s.predicates)) else () for s in sentences]
    results = []
    for sentence, scores in zip(sentences, detector.score(read, options.batch_size), strict=True):
        predicates = (
            _described(p, sentence.tokens, scores[p.index].traits, options) if _is_open(p) else p
            for p in sentence.predicates
        )
        results.append(replace(sentence, predicates=tuple(predicates)))
    return results


def _may_have_predicates(sentence: Sentence, options: Options) -> bool:
    nouns = (verbs_for_noun(word) or options.own_verb(word) for word in sentence.tokens)
    return options.verbs or options.copula or any(nouns)


def _is_open(predicate: Predicate) -> bool:
    return not predicate.verb_form or any(getattr(predicate, name) is None for name in _STATED)


def _candidates(
    tokens: Sequence[str], scores: Sequence[WordScores], threshold: float, options: Options
) -> Iterator[Predicate]:
    for index, score in enumerate(scores):
        word = tokens[index]
        if score.noun >= _LIKELY and options.own_verb(word):  # The user says that it is verbal.
            yield Predicate(index, "", "noun", score.noun >= threshold, score=score.noun)
        elif score.noun >= _LIKELY and verbs_for_noun(word):
            yield Predicate(index, "", "noun", score.verbal >= threshold, score=score.verbal)
        elif score.verb >= _LIKELY and _is_wanted_verb(word, options):
            yield Predicate(index, "", "verb", score.verb >= threshold, score=score.verb)


def _is_wanted_verb(word: str, options: Options) -> bool:
    return options.copula if verb_lemma(word) == COPULA else options.verbs and word[:1].isalnum()


def _described(
    predicate: Predicate, tokens: Sequence[str], traits: Traits, options: Options
) -> Predicate:
    if predicate.pos == "verb" and traits.is_event is not None:
        traits = traits._replace(is_event=True)
        if traits.is_negated and is_negation_in_subject(tokens, predicate.index):
            traits = traits._replace(is_negated=False)
    told = {name: getattr(traits, name) for name in _STATED if getattr(predicate, name) is None}
    verb = predicate.verb_form or _verb(predicate, tokens, traits, options)
    return replace(predicate, verb_form=verb, **told)


def _verb(predicate: Predicate, tokens: Sequence[str], traits: Traits, options: Options) -> str:
    word = tokens[predicate.index]
    if predicate.pos == "noun":
        verbs = verbs_for_noun(word) or [verb_lemma(word)]
        return options.own_verb(word) or verbs[traits.reading or 0]
    verb = verb_lemma(word, traits.is_past)
    particle = plain(tokens[predicate.index + traits.particle]) if traits.particle else ""
    return f"{verb} {particle}" if particle.isalpha() and verb != COPULA else verb
