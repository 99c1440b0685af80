import pytest

from qanom_seq2seq.web.annotation import results


@pytest.fixture
def saved():
    """A project's labels, by person and verb: False, or each question's answers."""

    def read(project, stage="generate"):
        return {
            (one.person, one.label.verb_form): one.label.is_verbal
            and {qa.text: [answer.span for answer in qa.answers] for qa in one.label.qas}
            for one in results.saved_labels(project)
            if one.stage == stage
        }

    return read
