"""The words in which both views describe a parse."""

EARLIER = "earlier sentence"


def trait_notes(is_negated: object, modality: object, is_event: object) -> list[str]:
    """What sets a predicate apart from an event that the text says happens."""
    notes = ["negated"] if is_negated else []
    notes += [] if modality in (None, "actual") else [str(modality)]
    return [*notes, "not an event"] if is_event is False else notes
