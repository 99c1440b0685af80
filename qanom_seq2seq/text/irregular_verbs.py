"""The verbs whose spelling the rules of `inflection` cannot work out."""

_PRINCIPAL_PARTS = """
    arise arose arisen, awake awoke awoken, be was been, bear bore borne, beat beat beaten,
    become became become, befall befell befallen, beget begot begotten, begin began begun,
    behold beheld, bend bent, beseech besought, beset beset, bespeak bespoke bespoken, bet bet,
    bid bid, bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken,
    breed bred, bring brought, build built, burst burst, buy bought, cast cast, catch caught,
    choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut, deal dealt,
    dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven, dwell dwelt,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
    fling flung, fly flew flown, forbid forbade forbidden, forsake forsook forsaken,
    freeze froze frozen, get got gotten, forget forgot forgotten, give gave given, go went gone,
    grind ground, grow grew grown, hang hung, have had, hear heard, hew hewed hewn,
    hide hid hidden, hit hit, hold held, hurt hurt, keep kept, kneel knelt, know knew known,
    lay laid, lead led, leave left, lend lent, let let, light lit, lose lost, make made,
    mean meant, meet met, mow mowed mown, partake partook partaken, pay paid, prove proved proven,
    put put, quit quit, read read, rid rid, ride rode ridden, ring rang rung,
    rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold, send sent,
    set set, sew sewed sewn, shake shook shaken, shed shed, shine shone, shoe shod, shoot shot,
    show showed shown, shrink shrank shrunk, shut shut, sing sang sung, sink sank sunk, sit sat,
    slay slew slain, sleep slept, slide slid, sling slung, slink slunk, slit slit,
    smite smote smitten, sow sowed sown, speak spoke spoken, speed sped, spend spent, spin spun,
    spit spat, split split, spread spread, spring sprang sprung, stand stood, steal stole stolen,
    stick stuck, sting stung, stink stank stunk, strew strewed strewn, stride strode stridden,
    strike struck, string strung, strive strove striven, swear swore sworn, sweep swept,
    swell swelled swollen, swim swam swum, swing swung, take took taken, teach taught,
    tear tore torn, tell told, think thought, throw threw thrown, thrust thrust,
    tread trod trodden, underlie underlay underlain, overlay overlaid, wake woke woken,
    wear wore worn, weave wove woven, wed wed, weep wept, win won, wind wound, wring wrung,
    write wrote written, bestride bestrode bestridden, understand understood
"""
IRREGULAR = {
    parts[0]: (parts[1], parts[-1]) for parts in map(str.split, _PRINCIPAL_PARTS.split(","))
}
"""Each stem's past and past participle."""

_OTHER_PRINCIPAL_PARTS = """
    lie lay lain, lie lied, hang hanged, bear bore borne, dive dove dived, plead pled, sneak snuck,
    burn burnt, learn learnt, spell spelt, smell smelt, spill spilt, spoil spoilt, dream dreamt,
    lean leant, leap leapt, get got, prove proved, light lighted, speed speeded, shine shined,
    kneel kneeled, dwell dwelled, weave weaved, strive strived, cost costed, cast casted,
    wed wedded, bid bade bidden, ring ringed, sew sewed, mow mowed, sow sowed
"""
OTHER_PASTS = tuple(map(str.split, _OTHER_PRINCIPAL_PARTS.split(",")))
"""Principal parts that a text may have instead, for another sense or in another country."""

STRESSED_LAST = frozenset(
    """
    abet abhor abut acquit admit allot annul aver bedim befit begin beget bestir beset commit compel
    concur confer control debar debug defer demur deter dispel disbar dub embed emit enrol enthral
    entrap equip excel expel extol forbid forget format fulfil handicap impel incur infer inter
    instil distil appal kidnap occur omit patrol permit prefer program propel rebel rebut recap
    recur refer regret remit repel submit transfer transmit zigzag diagram hobnob leapfrog bobsled
    bootleg catnap chitchat enwrap humbug imbed instal intermit kneecap manumit nonplus outwit
    surveil
    """.split()  # noqa: SIM905
)
"""Stems of several syllables that double their last letter, as those of one do."""

PREFIXES = tuple(
    """
    re un mis dis de pre out over under up down in with off fore for inter counter co cross back
    side by sub broad tele simul type ghost hand baby breast spoon brow ham way gain sight proof
    house over water black boot wire work eaves net sand star horse pod web joy lip
    retro spell
    """.split()  # noqa: SIM905
)
"""What can stand before a verb and leave its inflection as it is: rebuild, broadcast, wiretap."""

NOT_PREFIXED = frozenset(
    "relay delay reprove delight demean deride interleave covet revet debit".split()  # noqa: SIM905
)
"""Regular verbs that only look like a prefix and another verb."""

HYPHENATED_PREFIXES = frozenset(
    """re un mis dis de pre out over under up down inter counter co cross sub trans back off e
    """.split()  # noqa: SIM905
)
"""Before a hyphen these are part of the verb (re-elect), where "state" in "state-run" is not."""

HYPHENATED = frozenset(
    """
    blow-dry cherry-pick cold-call copy-edit crash-land double-book double-click drip-feed
    fact-check fast-forward fast-track force-feed green-light gun-run live-stream rear-end
    right-click ring-fence rubber-stamp second-guess self-harm self-isolate short-list
    short-change side-step spell-check strong-arm test-drive test-fire water-ski
    """.split()  # noqa: SIM905
)
"""Verbs with a hyphen of their own, besides WordNet's."""

LYING_DOWN = frozenset({"down", "ahead", "around", "about", "back", "behind", "in", "low"})
"""After "lie", these show that its past is "lay". Alone, it takes "lied"."""
