"""Time an annotation project's operations at two sizes, and measure its question suggestions.

python benchmarks/annotation.py
"""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.scheme import Predicate, Sentence, parse_question
from qanom_seq2seq.text.inflection import verb_forms
from qanom_seq2seq.web.annotation.actions import Actions
from qanom_seq2seq.web.annotation.items import Plan, add_items
from qanom_seq2seq.web.annotation.labels import DraftLabel, TypedQA
from qanom_seq2seq.web.annotation.project import Project
from qanom_seq2seq.web.annotation.suggestions import offer

REPEATS = 50


def milliseconds(operation):
    """The median time of `operation(1)`, `operation(2)` and so on."""
    times = []
    for turn in range(1, REPEATS + 1):
        start = time.perf_counter()
        operation(turn)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def time_project(path, size):
    words = ("The", "council", "'s", "approval", "of", "plan")
    sentences = [Sentence((*words, str(n)), (Predicate(3, "approve"),)) for n in range(size)]
    add_items(Project(path, create=True), sentences, Plan(annotators=2))
    ada = Actions(Project(path), "ada")
    draft = DraftLabel("approve", True, [TypedQA("Who approved something?", [(0, 2)])])
    opening = milliseconds(lambda _: Actions(Project(path), "ada").open("generate"))
    saving = milliseconds(lambda number: ada.save("generate", number, 0, draft))
    paging = milliseconds(lambda turn: ada.open("generate", turn))
    print(f"{size:,} items: open {opening:.1f} ms, save {saving:.1f} ms, page {paging:.1f} ms")


def measure_suggestions():
    """Go through each dev predicate's questions in order, and look for each before typing."""
    found = []
    for sentence in load_qanom("dev"):
        for predicate in sentence.predicates:
            forms = verb_forms(predicate.verb_form)
            tokens = sentence.tokens[predicate.index :] + sentence.tokens[: predicate.index]
            questions = [qa.question for qa in predicate.qas if predicate.is_verbal]
            for number, wanted in enumerate(questions):
                texts = offer("", forms, questions[:number], tokens).questions
                offered = (parse_question(text, forms) for text in texts)
                found.append(any((q.role, q.wh) == (wanted.role, wanted.wh) for q in offered))
    print(
        f"Role and wh-word suggested for {sum(found) / len(found):.1%} of {len(found):,} questions"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for size in (100, 50_000):
            time_project(Path(folder, f"{size}.db"), size)
    measure_suggestions()
