"""An exercise: a function from a problem to a question, and the problems that are its variants."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.grading.hashing import stable_hash
from core.grading.parts import Choice, SelectAll
from core.grading.question import Question
from core.grading.reading import Unreadable


class Unclear(ValueError):
    """This variant has no clear-cut answer, so no student is given it."""


def require(condition: object, reason: str) -> None:
    """Screen out the variant being built unless `condition` holds."""
    if not condition:
        raise Unclear(reason)


@dataclass(eq=False)
class Exercise:
    id: str
    title: str
    version: int
    problems: Sequence[Any]
    ask: Callable[[Any], Question]
    _built: dict[int, Question | str] = field(default_factory=dict, repr=False)

    def question(self, variant: int) -> Question | None:
        """That variant's question, or None if there is no such variant or it is screened out."""
        built = self.build(variant) if 0 <= variant < len(self.problems) else None
        return built if isinstance(built, Question) else None

    def build(self, variant: int) -> Question | str:
        """That variant's question, or the reason it is screened out."""
        if variant not in self._built:
            try:
                question = self.ask(self.problems[variant])
                _screen(question)
                self._built[variant] = question
            except Unclear as reason:
                self._built[variant] = str(reason)
        return self._built[variant]

    def variants(self) -> list[int]:
        """Every variant that passes screening. Variant 0 is the lesson's own numbers."""
        return [variant for variant in range(len(self.problems)) if self.question(variant)]

    def personal_variants(self, learner: str) -> Iterator[int]:
        """The variants in the order this learner meets them, with the lesson's own numbers last."""
        others = sorted(range(1, len(self.problems)), key=lambda i: stable_hash(learner, self.id, i))
        return (variant for variant in [*others, 0] if self.question(variant))

    def next_variant(self, learner: str, current: int, seen: Collection[int], closed: Collection[int]) -> int:
        """New numbers: an unseen variant, or failing that the next that can still earn credit."""
        order = []
        for variant in self.personal_variants(learner):
            if variant != current and variant not in seen:
                return variant
            order.append(variant)
        after = order.index(current) + 1
        return min(order[after:] + order[:after], key=lambda variant: (variant == current, variant in closed))


def exercise(
    id: str, title: str = "", *, variants: Sequence[Any], version: int = 1
) -> Callable[[Callable[[Any], Question]], Exercise]:
    """Make an exercise of a function that turns one of `variants` into a `Question`.

    Stored attempts name a version and a position in `variants`, so raise `version` when either the keys
    or that order change.
    """
    return lambda ask: Exercise(id, title or id.replace("-", " ").capitalize(), version, variants, ask)


def _screen(question: Question) -> None:
    """Raise `Unclear` unless each key is marked right and each mistake is marked as that mistake."""
    for letter, part in zip("abcdefghij", question.parts, strict=False):
        if isinstance(part, Choice):
            texts = {option.text for option in part.options.values()}
            require(len(texts) == len(part.options), f"two options of part ({letter}) read the same")
            require(part.key, f"no option of part ({letter}) is right")
            require(len(part.key) < len(part.options), f"every option of part ({letter}) is right")
            if isinstance(part, SelectAll):
                require(not any("," in name for name in part.options), "an option's name has a comma")
        try:
            require(part.judge(part.read(part.answer)).right, f"the key of part ({letter}) is marked wrong")
            for name, answer in part.wrong_answers():
                verdict = part.judge(part.read(answer))
                twin = "the key" if verdict.right else f"“{verdict.mistake}”"
                require(verdict.mistake == name, f"mistake “{name}” of part ({letter}) coincides with {twin}")
        except Unreadable as cause:
            raise Unclear(f"a key or mistake of part ({letter}) cannot be typed: {cause}") from cause
