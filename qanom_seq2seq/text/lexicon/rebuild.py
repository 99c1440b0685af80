"""Build the shipped tables from WordNet, the suffix rules and a corpus's noun-verb pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.text import tables
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.text.lexicon.listed import listed_nouns
from qanom_seq2seq.text.lexicon.suffixes import plurals, possible_nouns
from qanom_seq2seq.text.lexicon.wordnet import WordNet

_NO_VERB = "-"
_LEAST_TAGGED = 5
"""WordNet lacks frames of rarer verbs: it has no object for "budget" or "wage"."""
_LEAST_USES = 2
_TRANSITIVE = frozenset(
    """awake birdie descend dismount fade flee mourn muse ponder scream screech single sweat wail
    weep wing yell""".split()  # noqa: SIM905
)
"""A model-labelled list of verbs that take an object, though WordNet gives them none."""
_SPELLINGS = ((r"(?<=..[iy])se$", "ze"), (r"(?<=...)our", "or"), ("tre$", "ter"), ("-", ""))


def build_tables(wordnet: WordNet, corpus: Sequence[Sentence]) -> dict[str, str]:
    """The text of each generated file, by its name."""
    nouns = _noun_table(wordnet, corpus)
    links = {noun: " ".join(sorted(verbs)) for noun, verbs in wordnet.links.items()}
    listed = (verb.split()[0] for readings in listed_nouns().values() for verb in readings)
    verbs = {verb: str(wordnet.verbs[verb]) for verb in {*wordnet.verbs, *nouns.values(), *listed}}
    return {
        tables.NOUNS_FILE: tables.format_table(nouns),
        tables.WORDNET_FILE: tables.format_table(links),
        tables.VERBS_FILE: tables.format_table(verbs),
        tables.VALENCY_FILE: tables.format_table(_valency_table(wordnet, corpus)),
        tables.CLASSES_FILE: tables.format_table(wordnet.classes),
    }


def _valency_table(wordnet: WordNet, corpus: Iterable[Sentence]) -> dict[str, str]:
    """The most objects of each verb that WordNet knows well, or more if annotators gave it more."""
    attested: Counter[tuple[str, int]] = Counter()
    for predicate in (p for sentence in corpus for p in sentence.predicates):
        questions = [qa.question for qa in predicate.qas if not qa.question.prep]
        most = max((question.is_passive + bool(question.obj) for question in questions), default=0)
        attested.update((predicate.verb_form, objects) for objects in range(most + 1))

    def objects(verb: str) -> int:
        used = (n for n in (1, 2) if attested[verb, n] >= _LEAST_USES)
        return max([wordnet.objects[verb], int(verb in _TRANSITIVE), *used])

    known = (verb for verb, count in wordnet.verbs.items() if count >= _LEAST_TAGGED)
    return {verb: str(objects(verb)) for verb in known}


def _noun_table(wordnet: WordNet, corpus: Iterable[Sentence]) -> dict[str, str]:
    """Of the sources that know a noun, the most trusted one chooses its verb."""
    lemmas = _heaviest(_by_rule(wordnet)) | _heaviest(wordnet.links)
    # A noun that is a verb too does not take a verb made from it: "signal", not "signalize".
    lemmas |= {noun: noun for noun in wordnet.verbs if len(lemmas[noun]) > len(noun)}
    spellings = defaultdict(list)
    for verb in wordnet.verbs:
        spellings[_american(verb)].append(verb)

    def respelled(table: Mapping[str, str]) -> dict[str, str]:
        return {
            noun: _spelled_like(noun, spellings.get(_american(verb), [verb]))
            for noun, verb in table.items()
        }

    table = _with_plurals(respelled(_heaviest(_pairs(corpus)))) | _with_plurals(respelled(lemmas))
    # A correction changes or removes a noun's verb, and never adds a noun.
    corrections = _with_plurals(tables.read_table(tables.CORRECTIONS_FILE))
    corrected = {noun: corrections.get(noun, verb) for noun, verb in table.items()}
    return {noun: verb for noun, verb in corrected.items() if verb != _NO_VERB}


def _by_rule(wordnet: WordNet) -> dict[str, Counter[str]]:
    """Any verb and any gerund can be a noun. What else the rules make must be in WordNet."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for verb, count in wordnet.verbs.items():
        always = {verb, verb_forms(verb)["present_participle"]}
        for noun in always | (possible_nouns(verb) & wordnet.nouns):
            found[noun][verb] = count
    return found


def _pairs(corpus: Iterable[Sentence]) -> dict[str, Counter[str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in corpus:
        for predicate in sentence.predicates:
            noun = tables.plain(sentence.tokens[predicate.index])
            found[noun][tables.plain(predicate.verb_form)] += 1
    return found


def _heaviest(candidates: Mapping[str, Counter[str]]) -> dict[str, str]:
    return {noun: max(sorted(verbs), key=verbs.__getitem__) for noun, verbs in candidates.items()}


def _spelled_like(noun: str, spellings: Sequence[str]) -> str:
    """Among a verb's spellings, the one that the noun starts with, or else the American."""
    root = re.sub(r"(?:is[mt]|sis)$", "", noun)  # "criticism" says nothing for "criticise"

    def fit(verb: str) -> tuple[int, bool, str]:
        shared = len(verb) if root.startswith(verb.removesuffix("e")) else 0
        return shared, verb == _american(verb), verb

    return max(spellings, key=fit)


def _american(verb: str) -> str:
    """A spelling that is the same for a verb's British and American variants."""
    for british, american in _SPELLINGS:
        verb = re.sub(british, american, verb)
    return verb


def _with_plurals(table: Mapping[str, str]) -> dict[str, str]:
    inflected = {form: verb for noun, verb in sorted(table.items()) for form in plurals(noun)}
    return inflected | dict(table)
