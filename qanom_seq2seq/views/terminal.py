"""A parse as lines for a terminal."""

from collections.abc import Iterator, Sequence
from functools import partial

from qanom_seq2seq.formats.escaping import one_line
from qanom_seq2seq.formats.outputs.result import OutputFormat, Result
from qanom_seq2seq.scheme import Answer, Predicate
from qanom_seq2seq.views.notes import EARLIER, trait_notes

_BOLD, _DIM, _RED, _GREEN, _CYAN = 1, 2, 31, 32, 36


def terminal_format(colour: bool) -> OutputFormat:
    return OutputFormat("view", partial(_encode, colour))


def _encode(colour: bool, results: Sequence[Result]) -> bytes:
    lines = (line for result in results for line in _Lines(result, colour).lines())
    return "".join(f"{line}\n" for line in lines).encode()


class _Lines:
    def __init__(self, result: Result, colour: bool) -> None:
        self.result = result
        self.colour = colour

    def lines(self) -> Iterator[str]:
        label = self._paint(f"[{self.result.record.id}]", _DIM)
        if self.result.error is not None:
            yield f"{label} {self._paint(self.result.error, _RED)}"
        elif not self.result.document.sentences:
            yield f"{label} {self._paint('(no text)', _DIM)}"
        for number, sentence in enumerate(self.result.document.sentences):
            yield f"{label} {one_line(self.result.words(sentence))}"
            if not sentence.predicates:
                yield f"  {self._paint('(no predicates)', _DIM)}"
            for predicate in sentence.predicates:
                yield from self._predicate(number, predicate)
        yield ""

    def _predicate(self, number: int, predicate: Predicate) -> Iterator[str]:
        document = self.result.document
        word = document.text[slice(*document.sentences[number].offsets[predicate.index])]
        notes = [] if predicate.score is None else [f"{predicate.score:.2f}"]
        notes += [] if predicate.is_verbal else ["not verbal here"]
        notes += trait_notes(predicate.is_negated, predicate.modality, predicate.is_event)
        note = " " + self._paint(f"({', '.join(notes)})", _DIM) if notes else ""
        yield f"  {self._paint(word, _BOLD)} → {one_line(predicate.verb_form)}{note}"
        if predicate.statement:
            yield f"    {one_line(predicate.statement)}"
        questions = [one_line(qa.contextual_question or qa.text) for qa in predicate.qas]
        width = max(map(len, questions), default=0)
        for question, qa in zip(questions, predicate.qas, strict=True):
            answers = " | ".join(self._answer(number, answer) for answer in qa.answers)
            yield f"    {self._paint(question, _CYAN)}{' ' * (width - len(question))}  {answers}"

    def _answer(self, number: int, answer: Answer) -> str:
        document = self.result.document
        text = self._paint(document.text[slice(*document.characters(number, answer))], _GREEN)
        return f"{text} {self._paint(f'({EARLIER})', _DIM)}" if answer.sentences_back else text

    def _paint(self, text: str, style: int) -> str:
        return f"\x1b[{style}m{one_line(text)}\x1b[0m" if self.colour else one_line(text)
