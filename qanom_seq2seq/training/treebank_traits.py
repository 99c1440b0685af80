"""What a gold tree and its PropBank roles say of each predicate's polarity, modality and verb."""

from collections.abc import Iterator

from qanom_seq2seq.corpora.propbank import Proposition, PropTree
from qanom_seq2seq.formats.conllu import Tree, Word
from qanom_seq2seq.scheme import Modality, Predicate
from qanom_seq2seq.text.lexicon import verbs_for_noun

_MODALS: dict[str, Modality] = {
    "will": "future",
    **dict.fromkeys(("may", "might", "can", "could"), "possible"),
    **dict.fromkeys(("must", "should", "ought"), "required"),
}
_GOVERNORS: dict[str, Modality] = {
    **dict.fromkeys(("plan", "decide", "promise", "agree", "intend"), "future"),
    **dict.fromkeys(("want", "try", "hope", "wish", "attempt", "ask"), "possible"),
    **dict.fromkeys(("have", "need", "require", "order"), "required"),
}
"""Verbs that give the infinitive after them its modality."""
_CONDITIONS = {"if", "whether", "unless"}
_NEGATING_GOVERNORS = {"fail", "refuse", "unable", "neglect"}
_NEGATIVES = {"not", "never", "no", "neither", "nor", "long", "longer", "without", "non"}


def predicates(annotated: PropTree) -> Iterator[tuple[Predicate, Proposition]]:
    """The main verbs, copulas and known nouns, with what can be told of them for certain."""
    tree = annotated.tree
    for proposition in annotated.propositions:
        index, word = proposition.word, tree.words[proposition.word]
        negated = _is_negated(tree, proposition)
        if word.upos == "NOUN" and (verbs := verbs_for_noun(word.form)):
            named = proposition.roleset.partition(".")[0].replace("_", " ")
            if named in verbs or len(verbs) == 1:
                verb = named if named in verbs else verbs[0]
                yield Predicate(index, verb, is_negated=negated, is_event=True), proposition
        elif is_main_verb(tree, index):
            verb = f"{word.lemma} {_particle(tree, proposition)}".strip().lower()
            modality = _modality(tree, index)
            yield Predicate(index, verb, "verb", is_negated=negated, modality=modality), proposition


def is_main_verb(tree: Tree, index: int) -> bool:
    """Not an auxiliary, "there is", "have to", "going to", or a preposition such as "including"."""
    word = tree.words[index]
    if word.lemma == "be":
        return word.deprel == "cop"
    is_helper = (word.lemma == "have" or word.form.lower() in ("going", "gon")) and any(
        child.deprel == "xcomp" and "VerbForm=Inf" in child.columns[5] and _has_to(tree, at)
        for at, child in _children(tree, index)
    )
    return word.upos == "VERB" and word.deprel not in ("case", "mark", "fixed") and not is_helper


def _particle(tree: Tree, proposition: Proposition) -> str:
    named = proposition.roleset.partition(".")[0].split("_")[1:2]
    for at, child in _children(tree, proposition.word):
        is_named = [child.form.lower()] == named
        if at > proposition.word and (child.deprel == "compound:prt" or is_named):
            return child.form
    return ""


def _is_negated(tree: Tree, proposition: Proposition) -> bool | None:
    index = _clause(tree, proposition.word)
    word, tokens = tree.words[index], [token.lower() for token in tree.tokens]
    for label, span in proposition.spans:
        if label == "ARGM-NEG":
            return tokens[span.end : span.end + 1] not in (["only"], ["just"])
    marks = {child.lemma for _, child in _children(tree, index)}
    head = None if word.head is None else tree.words[word.head]
    if "without" in marks or (
        word.deprel == "xcomp" and head and head.lemma in _NEGATING_GOVERNORS
    ):
        return True
    if word.head is not None and (word.deprel in ("conj", "xcomp") or word.upos == "NOUN"):
        marks |= {child.lemma for _, child in _children(tree, word.head)}
    return None if marks & _NEGATIVES or (head and head.lemma in ("lack", "absence")) else False


def _modality(tree: Tree, index: int) -> Modality | None:
    clause = _clause(tree, index)
    word, children = tree.words[clause], [child for _, child in _children(tree, clause)]
    helpers = [tree.words[index], *(child for child in children if child.deprel.startswith("aux"))]
    if any(child.deprel == "mark" and child.lemma in _CONDITIONS for child in children):
        return "possible"
    if "?" in "".join(tree.tokens):
        return None
    if modal := next((helper for helper in helpers if helper.xpos == "MD"), None):
        return _MODALS.get(modal.lemma)
    if any("Mood=Imp" in helper.columns[5] for helper in helpers):
        return "required"
    if word.deprel == "xcomp" and word.head is not None and _has_to(tree, clause):
        head = tree.words[word.head]
        return "future" if head.form.lower() == "going" else _GOVERNORS.get(head.lemma)
    is_conditional = any(other.lemma in _CONDITIONS for other in tree.words)
    is_indicative = any("Mood=Ind" in helper.columns[5] for helper in helpers)
    return "actual" if is_indicative and not is_conditional else None


def _clause(tree: Tree, index: int) -> int:
    """The word that has a predicate's dependents. In UD, a copula's complement has them."""
    word = tree.words[index]
    return word.head if word.deprel == "cop" and word.head is not None else index


def _has_to(tree: Tree, index: int) -> bool:
    return any(child.xpos == "TO" for _, child in _children(tree, index))


def _children(tree: Tree, index: int) -> Iterator[tuple[int, Word]]:
    return ((at, word) for at, word in enumerate(tree.words) if word.head == index)
