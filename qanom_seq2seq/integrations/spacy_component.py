"""A spaCy component: `nlp.add_pipe("qanom")` puts predicates and their answers on each `Doc`.

The parse is stored in `doc.user_data` as plain values, so that it survives `DocBin` and
multiprocessing. The extensions turn it into tokens and spans when they are read.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise, tee
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from qanom_seq2seq import scheme
from qanom_seq2seq.formats.records import Json
from qanom_seq2seq.parser.request import Options, Request
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.segment import segment

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser

KEY = "qanom"


class QA(NamedTuple):
    question: str
    role: str
    slots: Json
    answers: list[Span]
    scores: list[float]
    """One for each answer."""


class Predicate(NamedTuple):
    token: Token
    verb_form: str
    pos: str
    is_verbal: bool
    score: float
    qas: list[QA]


class QanomComponent:
    def __init__(self, parser: "Parser", options: Options) -> None:
        self.parser = parser
        self.options = options

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The parser makes its own batches across documents, of the size in the config."""
        docs, ahead = tee(docs)
        parses = self.parser.parse((Request(_document(doc)) for doc in ahead), self.options)
        for doc, parse in zip(docs, parses, strict=True):
            doc.user_data[KEY] = predicate_dicts(parse)
            doc.spans[KEY] = [
                Span(doc, answer.start, answer.end, label=qa.role)
                for predicate in _predicates(doc)
                for qa in predicate.qas
                for answer in qa.answers
            ]
            yield doc


@Language.factory(
    KEY,
    default_config={"model": None, "variant": None, "device": None, **asdict(Options())},
    assigns=["doc.spans", "doc._.qanom", "token._.qanom"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    variant: str | None,
    device: str | int | None,
    threshold: float | None,
    answer_threshold: float | None,
    batch_size: int,
    return_all_candidates: bool,
    generate_qas: bool,
    verbs: bool,
    copula: bool,
    events_only: bool,
    context: int,
    nouns: dict[str, str],
) -> QanomComponent:
    from qanom_seq2seq.parser.parser import Parser

    options = Options(
        threshold=threshold,
        answer_threshold=answer_threshold,
        batch_size=batch_size,
        return_all_candidates=return_all_candidates,
        generate_qas=generate_qas,
        verbs=verbs,
        copula=copula,
        events_only=events_only,
        context=context,
        nouns=nouns,
    )
    return QanomComponent(Parser.load(model, variant=variant, device=device), options)


def _document(doc: Doc) -> scheme.Document:
    """The Doc's own tokens, without those of white space."""
    sentences = []
    for start, end in pairwise([*_sentence_starts(doc), len(doc)]):
        words = [token for token in doc[start:end] if not token.is_space]
        offsets = tuple(scheme.Span(word.idx, word.idx + len(word)) for word in words)
        if words:
            sentences.append(scheme.Sentence(tuple(w.text for w in words), offsets=offsets))
    return scheme.Document(doc.text, tuple(sentences))


def _sentence_starts(doc: Doc) -> Sequence[int]:
    """The Doc's own sentences if it has them, and otherwise those of our splitter."""
    if doc.has_annotation("SENT_START"):
        return [sentence.start for sentence in doc.sents]
    starts = {sentence.offsets[0].start for sentence in segment(doc.text).sentences}
    return [token.i for token in doc if token.i == 0 or token.idx in starts]


def _predicates(doc: Doc) -> list[Predicate]:
    return [_predicate(doc, found) for found in doc.user_data.get(KEY, ())]


def _token_predicate(token: Token) -> Predicate | None:
    parse = token.doc.user_data.get(KEY, ())
    at = bisect_left(parse, token.idx, key=lambda found: found["start"])
    if at < len(parse) and parse[at]["start"] < token.idx + len(token):
        return _predicate(token.doc, parse[at])
    return None


def _predicate(doc: Doc, found: Json) -> Predicate:
    def span(part: Json) -> Any:
        # Characters, unlike token indices, still hold after a later component merges tokens.
        return doc.char_span(part["start"], part["end"], alignment_mode="expand")

    qas = [
        QA(
            qa["question"],
            qa["role"],
            qa["slots"],
            [span(answer) for answer in qa["answers"]],
            [answer["score"] for answer in qa["answers"]],
        )
        for qa in found["qas"]
    ]
    details = {key: found[key] for key in ("verb_form", "pos", "is_verbal", "score")}
    return Predicate(span(found)[0], qas=qas, **details)


Doc.set_extension(KEY, getter=_predicates, force=True)
Token.set_extension(KEY, getter=_token_predicate, force=True)
