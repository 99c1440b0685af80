import pytest

from qanom_seq2seq.errors import InputError
from qanom_seq2seq.formats.noun_list import read_noun_list

NOUNS = {"coup": "overthrow", "heist": "hold up"}


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "nouns").write_bytes(text.encode(encoding))
        return read_noun_list(tmp_path / "nouns")

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "coup,overthrow\nheist,hold up",
        "coup overthrow\n\nheist   hold  up\n",
        "noun verb\ncoup overthrow\nheist hold up\n",
        '\ufeff"Coup"; "Overthrow";\r\n;;\r\nHEIST;hold up;\r\n',
        "Ours, new\t\n\nVerb Form\tNote\tNoun\noverthrow\t\tcoup\nhold up\ta, b\theist\n",
        "coup,overthrow\nnoun,verb\nheist,hold up\nnoun,verb\ncoup,overthrow\n",
    ],
)
def test_a_list_as_people_save_it(read, text):
    assert read(text) == read(text.lstrip("\ufeff"), "utf-16") == NOUNS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("coup,overthrow\nheist", "line 2: expected a noun"),
        ("coup,overthrow,topple", "line 1: expected a noun"),
        ("noun,verb\n,overthrow", "line 2: expected a noun"),
        ("**coup**,overthrow", "line 1: expected a noun"),
        ("bank raid,rob", "line 1: expected a noun of one word"),
        ("coup,overthrow\nCoup,topple", "line 2: 'coup' already has another verb"),
        ("noun,verb\n", "lists no nouns"),
    ],
)
def test_a_bad_line_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
