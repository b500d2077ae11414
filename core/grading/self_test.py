"""The checks that every exercise must pass, on every variant, and the fingerprint of its keys."""

from collections.abc import Iterator

from core.controls import Controls
from core.grading.exercise import Exercise
from core.grading.hashing import stable_hash
from core.grading.parts import Choice, SelectAll, Typed
from core.grading.question import Question


def faults(exercise: Exercise, controls: Controls) -> Iterator[str]:
    """What is wrong with an exercise. Keys and mistakes are tried when a variant is screened."""
    if isinstance(reason := exercise.build(0), str):
        yield f"its first variant is screened out: {reason}"
    for variant in range(len(exercise.problems)):
        if question := exercise.question(variant):
            yield from (f"variant {variant}: {fault}" for fault in _question_faults(question, controls))


def fingerprint(exercise: Exercise) -> str:
    """Changes when a stored attempt at this version could be marked differently."""
    keys = [
        (
            variant,
            [(part.key, sorted(part.options)) if isinstance(part, Choice) else part.answer for part in parts],
        )
        for variant in range(len(exercise.problems))
        if (question := exercise.question(variant)) and (parts := question.parts)
    ]
    return f"{stable_hash(keys):016x}"


def _question_faults(question: Question, controls: Controls) -> Iterator[str]:
    parts = question.parts
    if not parts:
        yield "it has no parts"
    if not all(verdict and verdict.right for verdict in question.mark(question.answers)):
        yield "the keys together are not marked right"
    if any(question.mark([""] * len(parts))):
        yield "a blank is marked"
    wrong = [part.judge(part.read(answer)) for part in parts for _, answer in part.wrong_answers()]
    if not wrong or not all(verdict.feedback for verdict in wrong):
        yield "it needs a mistake, and each mistake or wrong option needs feedback"
    if len(question.hints) < 2 or not question.solution:
        yield "it needs two hints and a solution"
    for position, part in enumerate(parts):
        if isinstance(part, SelectAll) and part.judge(frozenset(part.options)).right:
            yield "ticking everything earns credit"
        if part.follows and not 0 <= part.follows.part < position:
            yield "a part can only follow from an earlier one"
        # A short key such as 2 turns up in text by chance.
        if isinstance(part, Typed) and len(part.answer) > 4 and any(part.answer in h for h in question.hints):
            yield f"a hint gives away the key {part.answer}"
    try:
        controls.complete(question.show.values if question.show else {})
    except (KeyError, ValueError) as cause:
        yield f"the lesson's controls cannot show it: {cause!r}"
