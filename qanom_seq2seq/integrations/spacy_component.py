"""A spaCy component: `nlp.add_pipe("qanom")` puts predicates and their answers on each `Doc`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import pairwise, tee
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

from qanom_seq2seq import scheme
from qanom_seq2seq.facts.parsing import parse_with_statements
from qanom_seq2seq.integrations.spacy_extensions import KEY, store
from qanom_seq2seq.parser.request import Options, Request
from qanom_seq2seq.scheme.output import predicate_dicts
from qanom_seq2seq.text.segment import segment

if TYPE_CHECKING:
    from qanom_seq2seq.parser.parser import Parser


class QanomComponent:
    def __init__(self, parser: "Parser", options: Options) -> None:
        self.parser = parser
        self.options = options

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The parser makes its own batches across documents, of the size in the config."""
        docs, ahead = tee(docs)
        parses = parse_with_statements(
            self.parser, (Request(_document(doc)) for doc in ahead), self.options
        )
        for doc, parse in zip(docs, parses, strict=True):
            store(doc, predicate_dicts(parse))
            yield doc


@Language.factory(
    KEY,
    default_config={
        "model": None,
        "variant": None,
        "device": None,
        "dtype": None,
        **asdict(Options()),
    },
    assigns=["doc.spans", "doc._.qanom", "token._.qanom"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    variant: str | None,
    device: str | int | None,
    dtype: str | None,
    threshold: float | None,
    answer_threshold: float | None,
    batch_size: int,
    return_all_candidates: bool,
    generate_qas: bool,
    verbs: bool,
    copula: bool,
    events_only: bool,
    context: int,
    beams: int,
    nouns: dict[str, str],
    statements: bool,
    contextualize: bool,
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
        beams=beams,
        nouns=nouns,
        statements=statements,
        contextualize=contextualize,
    )
    return QanomComponent(Parser.load(model, variant=variant, device=device, dtype=dtype), options)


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
