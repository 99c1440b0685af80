"""What the Agreement tab shows to a member of a team, and to a trainee who is scored on gold."""

from collections.abc import Sequence

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.scheme import Sentence
from qanom_seq2seq.scoring.agreement import Review, mean, pairs, reviews
from qanom_seq2seq.web.annotation import results
from qanom_seq2seq.web.annotation.project import Project

MAX_FEEDBACK = 100


def for_team(project: Project, annotator: str) -> Json:
    """Everyone's scores, and how one annotator differs from the consolidated labels."""
    saved = results.saved_labels(project)
    work = results.by_annotator(saved)
    paired = pairs(work)
    return {
        "has_gold": False,
        "pairs": [pair.as_dict() for pair in paired],
        "mean": mean([pair.measures for pair in paired]),
        **_reviewed(reviews(work, results.final(saved, "evaluation")), annotator),
    }


def for_trainee(project: Project, person: str, gold: Sequence[Sentence]) -> Json:
    """Their own graded labels only: even a score would tell them which of the others to correct."""
    labels = _with_gold(project, person, gold)
    work = results.by_annotator(one for one in labels if one.is_graded)
    return {
        "has_gold": True,
        "ungraded": sum(not one.is_graded for one in labels),
        **_reviewed(reviews(work, gold), person),
    }


def grade(project: Project, person: str, gold: Sequence[Sentence]) -> None:
    """Make a person's labels of gold items final, so that they can be told the right ones."""
    query = "UPDATE tasks SET is_graded = 1 WHERE (item, stage, person) = (?, 'generate', ?)"
    places = [(one.item, person) for one in _with_gold(project, person, gold)]
    with project.writing() as db:
        db.executemany(query, places)


def _with_gold(project: Project, person: str, gold: Sequence[Sentence]) -> list[results.Saved]:
    words = {(sentence.tokens, p.index) for sentence in gold for p in sentence.predicates}
    return [
        one
        for one in results.saved_labels(project)
        if (one.stage, one.person) == ("generate", person)
        and (one.sentence.tokens, one.label.index) in words
    ]


def _reviewed(found: Sequence[Review], annotator: str) -> Json:
    shown = next((one for one in found if one.name == annotator), None)
    feedback = shown.feedback[::-1] if shown else []
    return {
        "annotators": [one.as_dict() for one in found],
        "shown": shown and shown.name,
        "feedback": [one.as_dict() for one in feedback[:MAX_FEEDBACK]],
        "more": len(feedback[MAX_FEEDBACK:]),
    }
