"""One exercise's card in the "Check Your Understanding" panel."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from core.grading import Exercise, Question, Show, Verdict
from core.notation import percent, typeset
from core.records.notebook import Notebook
from core.records.record import MAX_EXPLANATION, Attempt, BadRecord, Explanation, Hint, Solution, Step, Switch
from core.records.standing import Work
from core.ui import storage
from core.ui.fields import Field
from core.ui.text import notice


class Card:
    """Buttons act in callbacks, before the card is drawn again, and on the variant that was on screen."""

    variant: int
    question: Question
    fields: list[Field]

    def __init__(
        self,
        book: Notebook,
        exercise: Exercise,
        number: int,
        on_show: Callable[[str, Show], None],
        on_check: Callable[[str], None],
    ) -> None:
        self.book, self.exercise, self.number = book, exercise, number
        self.on_show, self.on_check = on_show, on_check
        self.id = exercise.id
        self.why_key = f"{self.id}.why"
        self.pressed = ""  # the button that caused this run, if any
        self.unreadable: dict[int, str] = {}
        self.remark = ""

    def draw(self) -> None:
        self.variant, work = self.book.current(self.exercise)
        question = self.exercise.question(self.variant)
        if question is None:
            notice(f"“{self.exercise.title}” has no clear answer on this course's data, so it is left out.", "warning")
            return
        self.question = question
        self.fields = [Field(part, self.id, position) for position, part in enumerate(question.parts)]
        self._fill(work)
        with st.container(key=self.id, border=True), st.form(f"{self.id}.form", border=False):
            heading = f"### {self.number}. {self.exercise.title}"
            st.markdown(typeset(f"{heading} {self._status()}\n\n{question.prompt}"), anchors=False)
            spoken = self._draw_parts(work)
            if question.why:
                label = "In your own words, why? *(optional, and not marked)*"
                st.text_area(label, key=self.why_key, max_chars=MAX_EXPLANATION, height=68)
            self._draw_buttons(work)
            spoken += self._draw_help(work)
            if self.pressed:
                storage.save(self.book, self.id, re.sub(r"[$*\\{}]", "", " ".join(spoken)))
        self.pressed, self.unreadable, self.remark = "", {}, ""

    def _fill(self, work: Work) -> None:
        """Put the learner's last answers in the fields, when the variant changes or the fields are new."""
        shown = f"{self.id}.variant"
        changed = st.session_state.get(shown, self.variant) != self.variant or self.pressed == "new-numbers"
        if self.book.slot is not None or self.pressed:
            st.session_state[shown] = self.variant
        if self.pressed and not changed:
            return
        if changed or (work.last and not any(field.get() for field in self.fields)):
            answers = work.last.attempt.answers if work.last else [""] * len(self.fields)
            for field, answer in zip(self.fields, answers, strict=True):
                field.put(answer)
        if changed or (work.explanation and not st.session_state.get(self.why_key)):
            st.session_state[self.why_key] = work.explanation

    def _status(self) -> str:
        standing = self.book.standing(self.id)
        if standing.done:
            return ":green-badge[Done]"
        return f":blue-badge[{percent(standing.credit)} earned]" if standing.credit else ""

    def _draw_parts(self, work: Work) -> list[str]:
        """Draws each field with its verdict, and returns what a screen reader should say."""
        last = None if self.unreadable else work.last
        spoken = []
        for position, field in enumerate(self.fields):
            field.draw(self.book.learner, self.variant)
            verdict = last.marks[position] if last else None
            if position in self.unreadable:
                notice(f"{self.unreadable[position]} Nothing was marked, and it cost no attempt.", "warning")
            elif last and verdict and field.get() == (answer := last.attempt.answers[position]):
                word, words = _word(verdict), f"{verdict.feedback} {field.echo(answer)}"
                st.markdown(typeset(f":{'green' if verdict.right else 'red'}-badge[**{word}**] {words}"))
                spoken.append(f"{field.letter} {word}. {words}")
            else:
                st.empty()  # holds the verdict's place, so that the fields below keep their focus
        return spoken if self.pressed == "check" else []

    def _draw_buttons(self, work: Work) -> None:
        hints = len(self.question.hints)
        with st.container(horizontal=True, gap="xsmall"):
            self._button("Check", self._check, type="primary")
            self._button("Hint", self._hint, disabled=work.hints >= hints)
            if self.book.course.solutions:
                self._button("Show solution", self._solution, disabled=work.solution_opened, help=_CLOSES)
            if len(self.exercise.problems) > 1:
                self._button("New numbers", self._new_numbers)
            if self.question.show:
                self._button("Show this in the figure", self._show, type="tertiary")

    def _draw_help(self, work: Work) -> list[str]:
        question = self.question
        solved = work.last and all(mark and mark.right for mark in work.last.marks)
        opened = work.solution_opened and self.book.course.solutions
        hints = [f"**Hint {n}.** {hint}" for n, hint in enumerate(question.hints[: work.hints], start=1)]
        spoken = hints[-1:] if self.pressed == "hint" else []
        if self.remark:
            notice(self.remark)
        if hints:
            st.info(typeset("\n\n".join(hints)))
        if opened:
            closed = "" if self.book.standing(self.id).done else f"\n\n*{_CLOSED}*"
            st.info(typeset(f"**Worked solution.** {question.solution}{closed}"))
        if question.why and (solved or opened):
            yours, model = st.columns(2, border=True)
            yours.markdown("**Your explanation**")
            yours.text(work.explanation or "You have not written one.")
            model.markdown(typeset(f"**A model answer**\n\n{question.why}"))
        return spoken

    def _button(self, label: str, action: Callable[[Work], None], **look: Any) -> None:
        name = label.lower().replace(" ", "-")
        st.form_submit_button(label, key=f"{self.id}.{name}", on_click=self._press, args=(name, action), **look)

    def _press(self, name: str, action: Callable[[Work], None]) -> None:
        self.pressed = name
        work = self.book.standing(self.id).work.get((self.exercise.version, self.variant)) or Work()
        try:
            explanation = st.session_state.get(self.why_key, "").strip()
            if self.question.why and explanation != work.explanation:
                self._note(Explanation, text=explanation)
            action(work)
        except BadRecord as full:
            self.remark = f"{full} Download a backup from “My progress”, then start over."

    def _check(self, work: Work) -> None:
        answers = tuple(field.get() for field in self.fields)
        self.unreadable = self.question.unreadable(answers)
        if not any(answers):
            self.remark = "Answer at least one part, then press Check."
        elif not self.unreadable:
            if answers in work.checked:
                self.remark = "You have checked these answers before, so this is not a new attempt."
            if not work.last or answers != work.last.attempt.answers:
                self._note(Attempt, answers=answers)
            self.on_check(self.id)

    def _hint(self, work: Work) -> None:
        self._note(Hint, number=work.hints + 1)

    def _solution(self, work: Work) -> None:
        self._note(Solution)

    def _new_numbers(self, work: Work) -> None:
        seen = {
            v: w for (version, v), w in self.book.standing(self.id).work.items() if version == self.exercise.version
        }
        closed = [variant for variant, earlier in seen.items() if earlier.solution_opened]
        variant = self.exercise.next_variant(self.book.learner, self.variant, seen, closed)
        self.book.note(Switch, self.exercise, variant)
        self.remark = "This card now has new numbers."

    def _show(self, work: Work) -> None:
        if self.question.show:
            self.on_show(self.id, self.question.show)

    def _note(self, kind: type[Step], **details: Any) -> None:
        self.book.note(kind, self.exercise, self.variant, **details)


_CLOSES = "These numbers then earn no more credit. New numbers let you earn it again."
_CLOSED = "These numbers earn no more credit. Press New numbers to earn it on a fresh set."


def _word(verdict: Verdict) -> str:
    return "Correct" if verdict.right else "Not yet"
