"""Zero-shot events (section 6.2): nominal triggers, and their arguments given the triggers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from qanom_seq2seq.corpora.download import data_file
from qanom_seq2seq.errors import InputError, QanomError
from qanom_seq2seq.studies.comparison import (
    MEASURES,
    ParserLoader,
    Prediction,
    count_arguments,
    count_predicates,
    measures,
    pair_labels,
    predict,
)
from qanom_seq2seq.studies.findings import Findings
from qanom_seq2seq.studies.frames import Labelled, RoleFiller, read_frames, sample
from qanom_seq2seq.studies.syntax import Syntax, parse_syntax
from qanom_seq2seq.text.lexicon import verb_for_noun


def study_events(load_parser: ParserLoader, gold: Path | None, limit: int | None) -> list[Findings]:
    sentences = sample(read_frames(gold or _geneva()), limit)
    trees = parse_syntax(sentence.tokens for sentence in sentences)
    sentences = nominal_events(sentences, trees)
    systems = {
        "parser": predict(load_parser(), sentences),
        "baseline": list(map(baseline, sentences, trees)),
    }
    return event_tables(sentences, systems)


def _geneva() -> Path:
    try:
        return data_file("geneva/val.jsonl")
    except QanomError as error:
        raise InputError(
            f"{error}; or get data/val.json from github.com/PlusLabNLP/GENEVA and give it as --gold"
        ) from None


def nominal_events(sentences: Sequence[Labelled], trees: Sequence[Syntax]) -> list[Labelled]:
    """Every sentence, with the triggers that the file, or else the tagger, calls common nouns."""
    kept = [
        sentence.only(f for f in sentence.frames if (f.pos or tree.pos[f.index].lower()) == "noun")
        for sentence, tree in zip(sentences, trees, strict=True)
    ]
    if not any(sentence.frames for sentence in kept):
        raise InputError("none of these sentences has a trigger that is a noun")
    return kept


def baseline(sentence: Labelled, tree: Syntax) -> Prediction:
    """Every noun in the lexicon is a trigger, and its dependency children are its arguments."""
    nouns = (i for i, pos in enumerate(tree.pos) if pos == "NOUN")
    return Prediction(
        {i for i in nouns if verb_for_noun(sentence.tokens[i])},
        {
            frame.index: [RoleFiller(span, "") for span in tree.child_phrases(frame.index)]
            for frame in sentence.frames
        },
    )


def event_tables(
    sentences: Sequence[Labelled], systems: Mapping[str, Sequence[Prediction]]
) -> list[Findings]:
    triggers, arguments = {}, {}
    for name, predictions in systems.items():
        triggers[name] = measures(count_predicates(predictions, sentences))
        exact = count_arguments(pair_labels(predictions, sentences, iou=1))
        overlapping = count_arguments(pair_labels(predictions, sentences))
        arguments[name] = [*measures(overlapping), exact.f1]
    return [
        Findings("Nominal triggers", MEASURES, triggers, "bars"),
        Findings("Arguments, given the triggers", [*MEASURES, "exact F1"], arguments, "bars"),
    ]
