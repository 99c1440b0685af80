"""The generator's examples. A corpus may know an answer's question, or only its possible roles."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from qanom_seq2seq.corpora.propbank import PropTree
from qanom_seq2seq.corpora.tne import LinkedDocument, NounPhrase
from qanom_seq2seq.formats.conllu import Tree
from qanom_seq2seq.parser.query import Context
from qanom_seq2seq.scheme import Predicate, Question, Sentence, Span
from qanom_seq2seq.text.lexicon import verb_for_noun
from qanom_seq2seq.text.pronouns import PRONOUNS
from qanom_seq2seq.training import treebank_traits

CONTEXT = 2
"""How many earlier sentences the generator learns with."""

_MODIFIERS = {
    "ARGM-TMP": ("when*", "how long*"),
    "ARGM-LOC": ("where*",),
    "ARGM-DIR": ("where*", "R2_*"),
    "ARGM-GOL": ("where*", "R2_*"),
    "ARGM-MNR": ("how*", "R2_*"),
    "ARGM-EXT": ("how*",),
    "ARGM-CAU": ("why*",),
    "ARGM-PRP": ("why*", "R2_*"),
}
_LINKS = {
    "by": ("R0",),
    "of": ("R0", "R1"),
    "against": ("R1", "R2_against"),
    "about": ("R1", "R2_about", "R2_on"),
    "at": ("where*", "when*", "R2_at"),
    "in": ("where*", "when*", "R2_in"),
}
_NO_ANSWERS = ("V", "C-V", "R-", "ARGM-NEG", "ARGM-MOD", "ARGM-DIS", "ARGM-LVB")


class AnswerLabel(NamedTuple):
    span: Span
    """Counted over the earlier sentences, and then the predicate's own."""
    roles: tuple[str, ...]
    """It has one of these. A star stands for any ending."""
    question: Question | None = None


class LabelledPredicate(NamedTuple):
    tokens: Sequence[str]
    predicate: Predicate
    answers: tuple[AnswerLabel, ...] = ()
    unknown: tuple[Span, ...] = ()
    """Any other span within one of these may be an answer or not."""
    annotator: str = ""
    """Whose leaning the labels have. Those that the model is to imitate have none."""
    context: Context = ()

    @property
    def length(self) -> int:
        return sum(map(len, self.context)) + len(self.tokens)


def from_annotation(sentences: Iterable[Sentence], is_dense: bool) -> list[LabelledPredicate]:
    return [
        _labelled(s.tokens, p, ())._replace(annotator="" if is_dense else p.annotator or p.pos)
        for s in sentences
        for p in s.predicates
        if p.is_verbal
    ]


def from_passage(passage: Sequence[Sentence]) -> Iterator[LabelledPredicate]:
    """Each predicate in its own sentence, and again after the sentences before it."""
    for number, sentence in enumerate(passage):
        for predicate in (p for p in sentence.predicates if p.is_event):
            yield _labelled(sentence.tokens, predicate, ())
            if number:
                yield _labelled(sentence.tokens, predicate, context_of(passage, number))


def context_of(sentences: Sequence[Sentence], number: int) -> Context:
    return tuple(sentence.tokens for sentence in sentences[max(0, number - CONTEXT) : number])


def unlabelled(tokens: Sequence[str], predicate: Predicate, context: Context) -> LabelledPredicate:
    example = LabelledPredicate(tokens, predicate, context=context)
    return example._replace(unknown=(Span(0, example.length),))


def _labelled(tokens: Sequence[str], predicate: Predicate, context: Context) -> LabelledPredicate:
    answers = (
        AnswerLabel(
            _counted(answer.span, answer.sentences_back, context), (question.role,), question
        )
        for question, answer in predicate.arguments()
        if answer.sentences_back <= len(context)
    )
    return LabelledPredicate(tokens, predicate, tuple(answers), context=context)


def _counted(span: Span, sentences_back: int, context: Context) -> Span:
    before = sum(map(len, context[: len(context) - sentences_back]))
    return Span(span.start + before, span.end + before)


def from_treebank(annotated: PropTree) -> Iterator[LabelledPredicate]:
    tree = annotated.tree
    for predicate, proposition in treebank_traits.predicates(annotated):
        if proposition.roleset.endswith(".LV"):
            continue  # A light verb's arguments are listed under its noun.
        has_agent = any(label == "ARG0" for label, _ in proposition.spans)
        answers, unknown = [], []
        for label, span in proposition.spans:
            if label in _MODIFIERS:
                answers.append(AnswerLabel(span, _MODIFIERS[label]))
            elif label[3:].isdigit():
                answers.append(_numbered(tree, span, int(label[3:]), has_agent, predicate))
                unknown += [span] * (answers[-1].span != span)
            elif not label.startswith(_NO_ANSWERS):
                unknown.append(span)
        annotator = f"PropBank {predicate.pos}"
        yield LabelledPredicate(tree.tokens, predicate, tuple(answers), tuple(unknown), annotator)


def _numbered(
    tree: Tree, span: Span, number: int, has_agent: bool, predicate: Predicate
) -> AnswerLabel:
    """PropBank's spans hold the preposition and the "'s" that QA-SRL's leave out."""
    first, last, is_long = (
        tree.words[span.start],
        tree.words[span.end - 1],
        span.end - span.start > 1,
    )
    prep = (
        first.form.lower() if is_long and first.xpos in ("IN", "TO") and first.upos == "ADP" else ""
    )
    bare = Span(span.start + bool(prep), span.end - (is_long and not prep and last.xpos == "POS"))
    if predicate.verb_form == "be":
        return AnswerLabel(span, ("R0",) if number == 1 else ("R1", "where*", "when*", "how*"))
    if number == 0:
        return AnswerLabel(bare, ("R0",) if prep in ("", "by", "of") else ("R0", f"R2_{prep}"))
    objects = ("R1",) if has_agent else ("R0", "R1")
    if number == 1 and prep in ("", "of" if predicate.pos == "noun" else ""):
        return AnswerLabel(bare, (*objects, "R2_to do") if first.xpos == "TO" else objects)
    others = (f"R2_{prep}",) if prep else ("R2*",)
    return AnswerLabel(bare, (*objects, *others, "where*", "how*"))


def from_links(linked: LinkedDocument) -> Iterator[LabelledPredicate]:
    """Each noun that ends an anchor phrase, with what only the earlier sentences name."""
    sentences = linked.document.sentences
    for (number, index), complements in linked.anchors.items():
        tokens, context = sentences[number].tokens, context_of(sentences, number)
        if not context or not (verb := verb_for_noun(tokens[index])):
            continue
        answers, unknown = [], [_counted(Span(0, len(tokens)), 0, context)]
        for complement in complements:
            named = [m for m in complement.mentions if not _is_pronoun(m, sentences)]
            if any(mention.sentence_idx == number for mention in named):
                continue
            earlier = [
                _counted(span, number - at, context)
                for at, span in named
                if 0 < number - at <= len(context)
            ]
            unknown += earlier
            if earlier and (roles := _roles(complement.prepositions)):
                answers.append(AnswerLabel(earlier[-1], roles))
        predicate = Predicate(index, verb)
        yield LabelledPredicate(tokens, predicate, tuple(answers), tuple(unknown), "", context)


def _roles(prepositions: Sequence[str]) -> tuple[str, ...]:
    """None for the looser links, which may be arguments or not."""
    return next((roles for word, roles in _LINKS.items() if word in prepositions), ())


def _is_pronoun(mention: NounPhrase, sentences: Sequence[Sentence]) -> bool:
    words = sentences[mention.sentence_idx].tokens[slice(*mention.span)]
    return " ".join(words).lower() in PRONOUNS
