"""What the page can ask of the server, on behalf of one person."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from pydantic import Field, validate_call

from qanom_seq2seq.formats.fields import Json
from qanom_seq2seq.scheme import Question, Sentence, parse_question
from qanom_seq2seq.scheme.stance import Stance
from qanom_seq2seq.text.own_forms import own_forms, read_question
from qanom_seq2seq.web.annotation import claims, scoreboard, tasks
from qanom_seq2seq.web.annotation.claims import Place, Stage
from qanom_seq2seq.web.annotation.editor_view import editor_view
from qanom_seq2seq.web.annotation.labels import DraftLabel, check_verb
from qanom_seq2seq.web.annotation.project import Database, Project
from qanom_seq2seq.web.annotation.suggestions import offer

Id = Annotated[int, Field(ge=1, lt=2**31)]
Text = Annotated[str, Field(max_length=500)]
_NO_STANCE = Stance()


@dataclass(frozen=True)
class Actions:
    project: Project
    person: str
    gold: Sequence[Sentence] | None = None

    @validate_call
    def open(self, stage: Stage, turn: Id | None = None, item: Id | None = None) -> Json:
        """An item, or the person's nth or, past their last, the one to do next."""
        with self.project.writing() as db:
            return self._view(db, stage, item or self._item_of_turn(db, stage, turn))

    @validate_call
    def start(self, stage: Stage, item: Id) -> Json:
        """Hold an item that the person has begun to label, unless it is too late."""
        with self.project.writing() as db:
            task = self._task(db, stage, item)
            locked = tasks.why_locked(db, task)
            if not locked and task.status != "saved":
                claims.claim(db, task.place, is_started=True)
            return {"locked": locked}

    @validate_call
    def save(self, stage: Stage, item: Id, version: int, draft: DraftLabel) -> Json:
        """Save, and go to the following item. If refused, stay, and show the item as it now is."""
        with self.project.writing() as db:
            task = self._task(db, stage, item)
            try:
                tasks.save(db, task, draft, version)
            except tasks.RefusedError:
                return {**self._view(db, stage, item), "is_refused": True}
            following = self._item_of_turn(db, stage, task.turn and task.turn + 1)
            return self._view(db, stage, following)

    @validate_call
    def skip(self, stage: Stage, item: Id) -> Json:
        with self.project.writing() as db:
            tasks.skip(db, self._task(db, stage, item))
            return self._view(db, stage, None)

    @validate_call
    def leave(self) -> Json:
        with self.project.writing() as db:
            return {"released": claims.release_all(db, self.person)}

    @validate_call
    def complete(
        self, typed: Text, verb: Text, asked: list[Text], tokens: list[str], stance: Stance
    ) -> Json:
        """Questions, each with its stance, and next words for what is being typed."""
        forms = own_forms(verb, " ".join([typed, *asked, *tokens]))
        earlier = [read_question(text, verb) for text in asked]
        offered = offer(typed, forms, earlier, tokens, stance)
        slots = {text: parse_question(text, forms) for text in offered.questions}
        questions = [
            {"question": text, "is_negated": question.is_negated, "modality": question.modality}
            for text, question in slots.items()
        ]
        return {**asdict(offered), "questions": questions}

    @validate_call
    def reword(
        self, questions: list[Text], old: Text, new: Text, stance: Stance = _NO_STANCE
    ) -> Json:
        """The same questions about another verb, or with another stance."""
        verb = old if new == old else check_verb(new)
        slots = (stance.reword(read_question(text, old)) for text in questions)
        forms = own_forms(verb, " ".join(questions))
        texts = [_without_particle(one, verb).render(forms) for one in slots]
        return {"verb": verb, "questions": texts}

    @validate_call
    def agreement(self, annotator: str | None = None, grade: bool = False) -> Json:
        """The team's scores or, against gold, the person's own. `grade` adds their new labels."""
        if not self.gold:
            return scoreboard.for_team(self.project, annotator or self.person)
        if grade:
            scoreboard.grade(self.project, self.person, self.gold)
        return scoreboard.for_trainee(self.project, self.person, self.gold)

    def _task(self, db: Database, stage: Stage, item: int) -> tasks.Task:
        return tasks.get_task(db, Place(item, stage, self.person))

    def _item_of_turn(self, db: Database, stage: Stage, turn: int | None) -> int | None:
        return turn and tasks.item_of_turn(db, stage, self.person, turn)

    def _view(self, db: Database, stage: Stage, item: int | None) -> Json:
        item = item or claims.next_item(db, stage, self.person)
        return editor_view(db, stage, self.person, self._task(db, stage, item) if item else None)


def _without_particle(question: Question, verb: str) -> Question:
    """Once the verb is "call off", "Who called something off?" must not say "off" twice."""
    is_repeated = question.prep in verb.split()[1:] and not question.obj2
    return replace(question, prep="") if is_repeated else question
