"""What may be said of a mistake to someone who has not opened the answer key."""

import re

from core.grading import Choice, Question, YesNo

WRONG_CHOICE, KNOWN_SLIP = WITHHELD = "a wrong choice", "a known slip"


def mistake_label(question: Question, position: int, name: str, key_open: bool) -> str:
    """A mistake's name in words, unless that would give away a key.

    A wrong option's name leaves fewer that could be right. So can the name of a typed mistake in another
    part: “response-not-residual” says which of two conditions to pick. Whether a name is withheld never
    depends on which option is right, or that would tell too.
    """
    part = question.parts[position]
    if key_open:
        return f"answered {name}" if isinstance(part, YesNo) else name.replace("-", " ")
    if isinstance(part, Choice):
        return WRONG_CHOICE
    choices = [other for other in question.parts if isinstance(other, Choice)]
    options = {word for choice in choices for option in choice.options for word in _words(option)}
    return KNOWN_SLIP if options & _words(name) or re.search(r"\d", name) else name.replace("-", " ")


def _words(name: str) -> set[str]:
    return set(name.split("-")) - {"not", "no", "the", "a", "an", "of", "in", "is"}
