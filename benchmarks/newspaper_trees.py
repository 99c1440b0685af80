"""NLTK's sample of the Penn Treebank, with only the arcs that tie negations and particles to verbs.

It is financial news, a genre that no treebank in the training data has.
"""

from itertools import islice
from typing import Any

from nltk.corpus import treebank

from qanom_seq2seq.formats.conllu import Tree, Word
from qanom_seq2seq.text.inflection import verb_lemma

Place = tuple[int, ...]
"""The path from a tree's root to a node."""


def load_newspaper() -> list[Tree]:
    """Every second sentence."""
    return [_with_arcs(tree) for tree in islice(treebank.parsed_sents(), 0, None, 2)]


def _with_arcs(tree: Any) -> Tree:
    tagged = (leaf[:-1] for leaf in tree.treepositions("leaves"))
    places = [place for place in tagged if tree[place].label() != "-NONE-"]
    words = []
    for place in places:
        form, tag = tree[place][0], tree[place].label()
        is_wrapped = tree[place[:-1]].label().startswith(("ADVP", "PRT"))
        verb = _main_verb(tree, place[: -1 - is_wrapped])
        is_auxiliary = verb not in (None, place) and tree[place[:-1]].label().startswith("VP")
        is_verb = tag.startswith("VB") and not is_auxiliary and verb_lemma(form) != "be"
        upos = "VERB" if is_verb else "NOUN" if tag in ("NN", "NNS") else "X"
        relation = "compound:prt" if tree[place[:-1]].label() == "PRT" else "dep"
        words.append(Word(form, form, upos, tag, verb and places.index(verb), relation, ()))
    return Tree(tuple(words), {}, 0)


def _main_verb(tree: Any, place: Place) -> Place | None:
    """Of a clause or a verb phrase: the verb of its first and innermost verb phrase."""
    if not tree[place].label().startswith(("S", "VP")):
        return None
    for kind in ("VP", "VB"):
        for number, child in enumerate(tree[place]):
            if child.label().startswith(kind):
                return _main_verb(tree, (*place, number)) if kind == "VP" else (*place, number)
    return None
