import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import NLTKWordTokenizer

from qanom_seq2seq.corpora.qasrl import load_qanom
from qanom_seq2seq.text.segment import segment

AWKWARD = [
    *"aAn.?!,'’\"“”()[]-_/ \n\r\t\u00a0\u200b\u200d\u00ad\u0301\ud800🙂",
    "Dr.",
    "n't",
    "</s>",
    *("**", "# ", "- ", "-\n", "|"),
]
MARKS = "#*_-+=>|`~•[]()!"
texts = st.text() | st.lists(st.sampled_from(AWKWARD), max_size=60).map("".join)


def sentences(text):
    return [" ".join(sentence.tokens) for sentence in segment(text).sentences]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("the bridge's collapse.", "the bridge 's collapse ."),
        ("the board’s “final” offer", "the board ’s “ final ” offer"),
        ("THE NAVY'S CLOSURE", "THE NAVY 'S CLOSURE"),
        ("the workers' strike", "the workers ' strike"),
        ("I can't, won’t and cannot", "I ca n't , wo n’t and can not"),
        ("O'Hare at five o'clock", "O'Hare at five o'clock"),
        ("a 45-year-old, 50/50 U.S.-led bet", "a 45-year-old , 50/50 U.S.-led bet"),
        ("$3,000.50 (or 5%) at 4:30", "$ 3,000.50 ( or 5 % ) at 4:30"),
        ("Dr. J. Lee, e.g., in Fig. 2", "Dr. J. Lee , e.g. , in Fig. 2"),
        ("the sale—a loss--ended...", "the sale — a loss -- ended ..."),
        ("sale,merger;collapse.Then", "sale , merger ; collapse . Then"),
        ("(see https://a.org/b_c?d=1).", "( see https://a.org/b_c?d=1 ) ."),
        ("the _removal_ of **tags**", "the removal of tags"),
        ("***a*** **b *c* d** ~~e~~ `f`, **Rome**'s", "a b c d e f , Rome 's"),
        ('[the sale](a/sale_(1) "Title") [![b](c.png)](d) [e][ref]', "the sale b e"),
        ("see <https://a.org>\n\n[ref]: https://a.org/sale", "see https://a.org"),
        ("-\u00a0The acqui-\u00a0\nsition", "The acquisition"),
        ("> the sale\n> of it", "the sale of it"),
        ("2 * 3 * 4, a*b*c, a_b_c, #1", "2 * 3 * 4 , a * b * c , a_b_c , # 1"),
        ("it[1][note] (p\n> 0.05)", "it [ 1 ] [ note ] ( p > 0.05 )"),
        ("the acqui-\nsition, destruc\u00ad\r\n  tion", "the acquisition , destruction"),
        ("beau-\ntiful ACQUI-\nSITION dem-\nand", "beautiful ACQUISITION demand"),
        ("well-\nknown state-\nrun lithium-\ninduced", "well-known state-run lithium-induced"),
        ("COVID-\n19 pro-\nEuropean day-to-\nday", "COVID-19 pro-European day-to-day"),
        ("pre-\nand post-war, a sale -\nlate", "pre - and post-war , a sale - late"),
        ("the removal¹ of CO₂", "the removal ¹ of CO₂"),
        ("the removal.12", "the removal . 12"),
        ("the removal</s>", "the removal < / s >"),
        ("removal🙂👍🏽🇫🇷👩\u200d🔬", "removal 🙂 👍🏽 🇫🇷 👩\u200d🔬"),
        ("\ufeffThe \u200b sale\u200bof it\x00", "The sale of it"),
        ("con\u00adstruction by Mun\u0303oz", "con\u00adstruction by Mun\u0303oz"),
        ("the \ud800sale", "the \ud800 sale"),
        ("`` It 's -LRB- so -RRB- ''", "`` It 's -LRB- so -RRB- ''"),
    ],
    ids=ascii,
)
def test_tokens(text, tokens):
    assert " ".join(sentences(text)) == tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\u200b\t", []),
        (
            "Dr. Lee left the U.S. in Jan. for good. She wrote.",
            ["Dr. Lee left the U.S. in Jan. for good .", "She wrote ."],
        ),
        ("The sale of\nThe Times\r\nfailed.", ["The sale of The Times failed ."]),
        ("A title\n\nthe body", ["A title", "the body"]),
        ("A title\r\n \t\u200b\r\nthe body", ["A title", "the body"]),
        ("Ask Dr.\n\nLee", ["Ask Dr.", "Lee"]),
        ("Steps:\n• the sale\n• the merger", ["Steps :", "the sale", "the merger"]),
        ("# The sale #\nof it\n---\nfailed", ["The sale", "of it", "failed"]),
        ("Agenda\n- the sale of\n  Acme\n- [x] a vote", ["Agenda", "the sale of Acme", "a vote"]),
        ("Agenda\n1. a sale\n2) a vote", ["Agenda", "a sale", "a vote"]),
        ("| a sale | a vote |\n|---|:-:|\n| yes | no |", ["a sale", "a vote", "yes", "no"]),
        ("It rose to\n12. We sold\n- at last.", ["It rose to 12 .", "We sold - at last ."]),
        ("Sale of Acme\r\nArrest of a mayor", ["Sale of Acme", "Arrest of a mayor"]),
        ("Sale of the mill\nThe union lost.", ["Sale of the mill", "The union lost ."]),
        (
            "Results\nPrices rose in most towns that we\nvisited.",
            ["Results", "Prices rose in most towns that we visited ."],
        ),
        ("The mill went to\nAcme in May", ["The mill went to Acme in May"]),
        ("The union sued Acme\nHoldings in May.", ["The union sued Acme Holdings in May ."]),
        ('He said "Stop. Go." "No."', ['He said " Stop .', 'Go . "', '" No . "']),
        ("“Why?” she asked. (He left.) So.", ["“ Why ? ” she asked .", "( He left . )", "So ."]),
        ("It fell :( We left. See (b).", ["It fell : ( We left .", "See ( b ) ."]),
        ("Papers (e.g. The Sun) sell approx. 30.", ["Papers ( e.g. The Sun ) sell approx. 30 ."]),
        (
            "It is Ann's. She won't. Ask AT&T. Go.",
            ["It is Ann 's .", "She wo n't .", "Ask AT&T .", "Go ."],
        ),
        ("🙂 𝒜 \ud800 fell. It rose.", ["🙂 𝒜 \ud800 fell .", "It rose ."]),
    ],
    ids=ascii,
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@given(texts)
def test_tokens_are_ordered_slices_that_lose_nothing_visible(text):
    document = segment(text)
    assert document.text == text
    done = 0
    skipped = ""
    for sentence in document.sentences:
        assert sentence.tokens
        for token, (start, end) in zip(sentence.tokens, sentence.offsets, strict=True):
            assert done <= start < end
            assert token == text[start:end] or len(text[start:end].splitlines()) > 1
            assert token.split() == [token]
            skipped += text[done:start]
            done = end
    kinds = {unicodedata.category(c) for c in skipped + text[done:] if c not in MARKS}
    assert kinds <= {"Zs", "Zl", "Zp", "Cc", "Cf", "Mn", "Mc", "Me", "Cn"}


@given(texts, texts)
def test_a_blank_line_always_ends_a_sentence(first, second):
    assert sentences(f"{first}\n\n{second}") == sentences(first) + sentences(second)


def test_a_huge_word_is_one_token():
    assert sentences(f"The {'x' * 100_000} fell.") == [f"The {'x' * 100_000} fell ."]


def test_one_long_line_is_split_like_short_ones():
    unit = "He wrote (in 'haste. She said \"no. It ended. "
    assert sentences(unit * 2000) == sentences(unit) * 2000


@pytest.mark.parametrize(
    "text",
    [
        "The firm's well-known plan (a merger) didn't raise $3.5 million, or 10%, by 9:30.",
        "They're sure that the workers' strike -- a long one -- cannot last; we'll see!",
    ],
)
def test_plain_prose_is_tokenised_as_by_nltk(text):
    assert sentences(text) == [" ".join(NLTKWordTokenizer().tokenize(text))]


@pytest.mark.parametrize("width", [40, 72])
def test_wrapping_real_prose_changes_few_sentences(data_dir, width):
    corpus = [" ".join(s.tokens) for s in load_qanom("dev")[:400] if s.tokens[-1] == "."]
    paragraphs = [" ".join(corpus[start : start + 3]) for start in range(0, len(corpus), 3)]
    wrapped = (textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs)
    assert sum(map(list.__ne__, map(sentences, paragraphs), map(sentences, wrapped))) <= 1


def test_a_broken_word_is_parsed_as_the_whole_word(fast_pipe):
    clean = "The acquisition of the plant by Acme failed. The classification of files took weeks."
    copied = clean.replace("acqui", "acqui-\n").replace("classifi", "classi\u00ad\nﬁ")
    whole, broken = fast_pipe([clean, copied])
    assert [copied[p["start"] : p["end"]] for p in broken if p["verb_form"] != "file"] == [
        "acqui-\nsition",
        "classi\u00ad\nﬁcation",
    ]
    assert [[qa["question"] for qa in p["qas"]] for p in broken] == [
        [qa["question"] for qa in p["qas"]] for p in whole
    ]


def test_the_corpus_keeps_its_tokens(data_dir):
    texts = [" ".join(sentence.tokens) for sentence in load_qanom("dev")]
    assert sum(" ".join(sentences(text)) == text for text in texts) / len(texts) > 0.995


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("of 2-(4-(methyl)phenyl)-N-oxide.", ["of", "2-(4-(methyl)phenyl)-N-oxide", "."]),
        ("((R)-limonene)", ["(", "(R)-limonene", ")"]),
        ("the sale(s) (re)opened", ["the", "sale", "(", "s", ")", "(", "re", ")", "opened"]),
    ],
)
def test_brackets_stay_in_a_word_only_within_a_formula(text, tokens):
    assert [token for sentence in segment(text).sentences for token in sentence.tokens] == tokens
