import random
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qanom_seq2seq.corpora.plain import load_plain
from qanom_seq2seq.facts.events import events_of
from qanom_seq2seq.facts.function_words import FUNCTION_WORDS
from qanom_seq2seq.facts.number import number_of
from qanom_seq2seq.facts.openie import tuples_of
from qanom_seq2seq.facts.parsing import with_statements
from qanom_seq2seq.parser.request import Options
from qanom_seq2seq.scheme import QA, Answer, Document, Predicate, Span, grammar
from qanom_seq2seq.text.inflection import verb_forms

BOTH = Options(statements=True, contextualize=True)

# A text, its predicate as the plain corpus would label it, and the statement.
STATEMENTS = """
The city's destruction by Rome shocked Greece.
destruction n destroy | What was destroyed? The city | Who was something destroyed by? Rome
Rome destroyed the city.

Ada has lain on the bed.
lain v lie | Who has lied somewhere? Ada | Where has someone lied? on the bed
Ada has lain on the bed.

They mourned the spy hanged by Rome.
hanged v hang | Who was hung? the spy | Who hung someone? Rome
Rome hanged the spy.

Her departure was sudden.
departure n depart | Who departed somewhere? Her | How did someone depart? sudden
She departed suddenly.

We regret their dismissal of him.
dismissal n dismiss | Who dismissed someone? their | Who was dismissed? him
They dismissed him.

I contest my exclusion.
exclusion n exclude | Who is excluded? my
I am excluded.

The inspection of the dams goes on.
inspection n inspect | What is being inspected? the dams
The dams are being inspected.

The crew must not call it off.
call v call+off not required | Who shouldn't call off something? The crew | What shouldn't someone call off? it
The crew must not call it off.

Tenants don't have to pay.
pay v pay not required | Who shouldn't pay? Tenants
Tenants do not have to pay.

She's never been abroad.
been v be not | Who hasn't been somewhere? She | Where hasn't someone been? abroad | When hasn't someone been somewhere? never
She has never been abroad.

Neither bank replied.
replied v reply not | Who didn't reply? Neither bank
Neither bank replied.

He not only sang but danced.
sang v sing | Who sang? He
He sang.

The non-renewal of the leases hurt.
non-renewal n renew not | What wasn't renewed? the leases
The leases were not renewed.

The diver almost drowned.
drowned v drown possible | Who might have drowned? The diver
The diver might have drowned.

The diver also nearly fainted.
fainted v faint | Who fainted? The diver
The diver nearly fainted.

If it snows, trains will stop.
snows v snow possible | What might snow? it
It might snow.

Drivers must stop and wait.
wait v wait required | Who should wait? Drivers
Drivers must wait.

The pilots aren't veterans.
are v be not | Who doesn't be something? The pilots | What doesn't someone be? veterans
The pilots are not veterans.

The club has limited funds.
limited v limit | What is limited? funds
Funds are limited.

They sold an abandoned orchard.
abandoned v abandon | What was abandoned? orchard
An orchard was abandoned.

Renal failure followed.
failure n fail | What failed? Renal
Something renal failed.

Lithium-induced tremor is common.
Lithium-induced v induce | What induces something? Lithium | What does something induce? tremor
Lithium induces tremor.

The three-day strike in Lyon ended.
strike n strike | How long did someone strike? three-day | Where did someone strike? in Lyon
Someone struck in Lyon for three days.

The 1998 sale of the mill to Norland was void.
sale n sell | When was something sold? 1998 | What was sold? the mill | Who was something sold to? Norland
The mill was sold to Norland in 1998.

Ada lent me a van.
lent v lend | Who lent something? Ada | What did someone lend someone? a van | Who did someone lend something? me
Ada lent me a van.

The clerk handed me a receipt.
handed v hand | Who handed someone something? The clerk | What did someone hand someone? a receipt | Who did someone hand something to? me
The clerk handed a receipt to me.

The defence looks slow.
looks v look | What looks something? The defence | How does something look? slow
The defence looks slow.

Norland plans to hire welders.
plans v plan | Who plans something? Norland | What does someone plan? hire welders
Norland plans to hire welders.

We like the family-run bakery.
family-run v run | Who runs something? family | What does someone run? bakery
The family runs the bakery.

Your payment of 340 euros came.
payment n pay | Who paid something? Your | How much did someone pay? 340 euros
You paid 340 euros.

Its rapid growth in May stopped.
growth n grow | What grew? Its | How did something grow? rapid | When did something grow? in May
It grew rapidly in May.

They were almost completely forgotten.
forgotten v forget | What was forgotten? They | How was something forgotten? almost completely
They were almost completely forgotten.

Galleries aim to regularly teach pupils.
teach v teach | Who teaches someone? Galleries | Who does someone teach? pupils | When does someone teach someone? regularly
Galleries regularly teach pupils.

The star was reportedly not on set.
was v be not | Who didn't be something? The star | What didn't someone be? reportedly not on set
The star was reportedly not on set.

On the hill stood a mast, and by it is a hut.
is v be | What is somewhere? a hut | Where is something? by it
A hut is by it.

He pardoned several men, including Rich.
pardoned v pardon | Who pardoned someone? He | Who did someone pardon? several men ; Rich
He pardoned several men (including Rich).

The effects of frost, drought on crops
effects n affect | What affects something? frost ; drought | What is affected? crops
Frost and drought affect crops.

I spent weeks staying up, reading polls.
reading v read | Who read something? I | What did someone read? polls | How long did someone read something? weeks | How did someone read something? staying up
I read polls for weeks, staying up.

She was told to disconnect from her mother.
disconnect v disconnect required | Who should disconnect? She | Who should someone disconnect? her mother
She should disconnect from her mother.

Ada is alarmed by what they found.
found v find | Who found something? they
They found something.

The rule applies to films, but also to books and, above all, to news.
applies v apply | What applies to something? The rule | What does something apply to? films ; books ; news
The rule applies to films, books and news.

She proved to the club and the town that it works.
proved v prove | Who proved something? She | Who did someone prove? the club ; the town | What did someone prove? that it works
She proved to the club and the town that it works.

A lack of data hurts.
lack n lack | What is lacked? data
Something lacks data.

The training lasted varying lengths of time.
lasted v last | What lasted something? The training | What did something last? varying lengths of time
The training lasted varying lengths of time.

It is a commonly and widely used bulb.
used v use | How is something used? commonly ; widely | What is used? bulb
A bulb is commonly and widely used.

The mayor later personally acted to help them.
acted v act | Who acted? The mayor | When did someone act? later | How did someone act? personally | Why did someone act? to help them
The mayor later personally acted to help them.

Kings are often referred to by name.
referred v refer | Who is referred to something? Kings | How is someone referred to something? by name
Kings are referred to by name.

There are no cakes left.
left v leave | What is left? cakes
No cakes are left.

Anybody who had been hired could stay.
hired v hire | Who was hired? Anybody
Someone had been hired.

They learned a lesson from it that walls fall.
learned v learn | Who learned something? They | What did someone learn? a lesson ; that walls fall
They learned a lesson that walls fall.

It is a hand-curated list.
hand-curated v curate | How was something curated? hand | What was curated? list
A list was curated by hand.

Churches in Norway and Ukraine used willow.
used v use | Who used something? Churches | What did someone use? willow | Where did someone use something? in Norway ; Ukraine
Churches used willow in Norway and Ukraine.

It was made to overload servers and crash a site.
made v make | What was made? It | Why was something made? to overload servers ; crash a site
It was made to overload servers and crash a site.

The night attack failed.
attack n attack | When did someone attack? night
Someone attacked at night.

Ada Byrne, a welder and a mother, has resigned.
resigned v resign | Who has resigned? Ada Byrne ; a welder
Ada Byrne (a welder) has resigned.

Sweden, Belgium, England win
win v win | Who wins? Belgium ; England
Belgium and England win.

King Otto I took care of it.
care n care | Who cared? King Otto I
King Otto I cared.

Our search for the dogs failed.
search n search | Who searched? Our | What was searched for? the dogs
We searched for the dogs.

The bridge fell, so we turned back.
turned v turn+back | Who turned back? we | Why did someone turn back? The bridge fell
Because the bridge fell, we turned back.

The plan failed, Ada said.
said v say | Who said something? Ada | What did someone say? The plan failed
Ada said the plan failed.

The claim that prices fell is old.
claim n claim | What is claimed? that prices fell
It is claimed that prices fell.

Talks between Ada and me go on.
Talks n talk | Who talks? Ada ; me
Ada and I talk.

The judges met. + She praised them.
praised v praise | Who praised someone? She | Who did someone praise? them ; ^The judges
She praised the judges.

The jury met. + They are voting.
voting v vote | Who is voting? They ; ^The jury
The jury is voting.

Police held the captain. + The arrest was quiet.
arrest n arrest | Who arrested someone? ^Police | Who was arrested? ^the captain
Police arrested the captain.

A mutiny broke out.
mutiny n mutiny
There was a mutiny.
"""  # noqa: E501


def worded(document):
    [predicate] = with_statements(document, BOTH).sentences[-1].predicates
    return predicate


@pytest.mark.parametrize("case", STATEMENTS.strip().split("\n\n"), ids=lambda case: case[:30])
def test_a_predicates_statement(labelled, case):
    text, line, statement = case.splitlines()
    assert worded(labelled(text, line)).statement == statement


@pytest.mark.parametrize(
    ("text", "line", "statements", "questions"),
    [
        (
            "Ada cancelled the show.",
            "cancelled v cancel | Who canceled something? Ada | What was canceled? the show",
            ["Ada cancelled something.", "Someone cancelled the show."],
            ["Who cancelled the show?", "What was cancelled?"],
        ),
        (
            "The unions did not call off the strike.",
            "call v call+off not | Who didn't call off something? The unions"
            " | What didn't someone call off? the strike",
            ["The unions did not call off something.", "Someone did not call off the strike."],
            ["Who didn't call off the strike?", "What didn't the unions call off?"],
        ),
        (
            "Our reliance on coal in winter grows.",
            "reliance n rely | Who relies on something? Our | What does someone rely on? coal"
            " | When does someone rely on something? in winter",
            [
                "We rely on something.",
                "Someone relies on coal.",
                "Someone relies on something in winter.",
            ],
            ["Who relies on coal?", "What do we rely on?", "When do we rely on coal?"],
        ),
        (
            "Nobody came on Monday.",
            "came v come | Who came? Nobody | When did someone come? on Monday",
            ["Nobody came on Monday.", "Nobody came on Monday."],
            ["Who came?", "When did nobody come?"],
        ),
        (
            "Ada did not leave until noon.",
            "leave v leave not | Who didn't leave? Ada | When didn't someone leave? until noon",
            ["Ada did not leave until noon.", "Someone did not leave until noon."],
            ["Who didn't leave?", "When didn't Ada leave?"],
        ),
        (
            "The boats were in port.",
            "were v be | What was somewhere? The boats | Where was something? in port",
            ["The boats were somewhere.", "Something was in port."],
            ["What was in port?", "Where were the boats?"],
        ),
    ],
)
def test_each_answers_statement_and_each_contextual_question(
    labelled, text, line, statements, questions
):
    qas = worded(labelled(text, line)).qas
    assert [answer.statement for qa in qas for answer in qa.answers] == statements
    assert [qa.contextual_question for qa in qas] == questions


def test_without_traits_the_sentence_decides_the_negation(labelled):
    document = labelled("Ada may not sign.", "sign v sign | Who signed? Ada")
    [sentence] = document.sentences
    older = replace(sentence.predicates[0], is_negated=None, modality=None, is_event=None)
    document = replace(document, sentences=(replace(sentence, predicates=(older,)),))
    [event] = events_of(document)
    assert (event.statement, event.is_negated) == ("Ada may not sign.", True)
    assert event.modality == "possible"


@pytest.mark.parametrize(
    ("number", "phrases"),
    [
        ("plural", "the keys to the door|geese|Ada and Bo|most of the mills|a few people|3 firms"),
        (
            "plural",
            "the Democrats|the options available|NGOs|a number of cases|women living here",
        ),
        ("plural", "the Baxters|thirty|56 % of children aged 5 to 14"),
        ("singular", "the key to the doors|the news|one of the mills|Texas|Quayside Foods|a bus"),
        ("singular", "most of the water|the analysis|selling the mills|the United States"),
    ],
)
def test_number(number, phrases):
    assert dict.fromkeys(phrases.split("|"), number) == {
        p: number_of(p.split()) for p in phrases.split("|")
    }


def test_the_corpus_gets_its_negation_once_and_no_new_content_word(spelled):
    def words(text):
        return re.findall(
            r"[a-z]+", text.lower().replace("n't", " not").replace("cannot", "can not")
        )

    count = added = 0
    for passage in random.Random(0).sample(load_plain("train"), 400):
        document = with_statements(spelled(passage), BOTH)
        for predicate in (p for s in document.sentences for p in s.predicates if p.qas):
            said = words(predicate.statement)
            answered = [
                word
                for _, answer in predicate.arguments()
                for sentence in [s for s in document.sentences if predicate in s.predicates]
                for word in words(
                    document.text[
                        slice(*document.characters(document.sentences.index(sentence), answer))
                    ]
                )
            ]
            assert said.count("not") - answered.count("not") <= predicate.is_negated
            if predicate.is_negated:
                assert {"not", "never", "no", "neither", "nobody", "none", "nothing"} & set(said)
            known = {
                *words(f"{document.text} {' '.join(verb_forms(predicate.verb_form).values())}")
            }
            new = set(said) - known - FUNCTION_WORDS
            added += any(not word.endswith("ly") and word[:-1] not in known for word in new)
            count += 1
    assert count > 500
    assert added / count < 0.01  # "in a big way"


@st.composite
def questions(draw):
    state = grammar.START
    while state.phase != "done":
        following = grammar.arcs(state)
        words = [w for w in following if w not in grammar.PREPOSITIONS[6:]]
        state = following[draw(st.sampled_from(words))]
    return state.question


WORDS = """not n't 's ' " , . ( the a her I who no by to and that was has will never be sold
    Sales 3 % big -- ß İ tax-cut""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8), st.data())
def test_any_parse_gets_sentences(tokens, data):
    edges = st.lists(st.integers(0, len(tokens)), min_size=2, max_size=2, unique=True)
    answers = st.lists(edges.map(lambda e: Answer(Span(*sorted(e)))), min_size=1, max_size=2)
    qas = st.builds(QA, questions(), st.just("?"), answers.map(tuple))
    predicate = Predicate(
        data.draw(st.integers(0, len(tokens) - 1)),
        data.draw(st.sampled_from(["sell", "be", "call off"])),
        data.draw(st.sampled_from(["noun", "verb"])),
        qas=tuple(data.draw(st.lists(qas, max_size=3))),
        is_negated=data.draw(st.none() | st.booleans()),
    )
    document = Document.from_tokens(tokens, [predicate])
    found = worded(document)
    assert found.statement.rstrip('"').endswith(".")
    assert all(answer.statement for _, answer in found.arguments())
    assert all(qa.contextual_question.endswith("?") for qa in found.qas)
    assert [event.statement for event in events_of(document)] == [found.statement]
    assert bool(list(tuples_of(document))) == bool(predicate.qas)
