"""A lesson's controls as widgets, with their values kept from page to page and in the link."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from core.controls import Control, Controls, OneOf, Range, Stops
from core.ui.text import notice


class ControlState:
    """This tab's values for one set of controls. The widgets, the figures and the link all follow them."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.values = controls.complete({})

    @classmethod
    def of(cls, controls: Controls) -> "ControlState":
        key = f"controls.{controls.group}"
        if key not in st.session_state:
            st.session_state[key] = cls(controls)
        state: ControlState = st.session_state[key]
        return state

    def replace(self, values: Mapping[str, Any]) -> None:
        """Set these controls, and reset the rest."""
        self.values = self.controls.complete(values)

    def move(self, values: Mapping[str, Any]) -> None:
        """Set these controls as the browser reports them, each to its nearest step."""
        for name, value in values.items():
            with suppress(KeyError, TypeError, ValueError):
                control = self.controls[name]
                if isinstance(control, Range):
                    value = min(max(round(value / control.step) * control.step, control.low), control.high)
                self.values[name] = control.allowed(value)

    def follow_link(self, page: str) -> None:
        """Take the values from the link if the visitor brought it, and then write the link from the values."""
        link = {name: text for name, text in st.query_params.to_dict().items() if name in self.controls}
        last_page, last_link = st.session_state.get("link", (None, {}))
        # Moving between pages clears the link, which is no reason to reset the controls.
        if link != (last_link if page == last_page else {}):
            self.values, refused = self.controls.from_link(link)
            if refused:
                names = ", ".join(sorted(control.name for control in refused))
                notice(f"The link's value for {names} is not allowed, so the default is used.", "warning")
        wanted = self.controls.to_link(self.values)
        if wanted != link:
            st.query_params.from_dict(wanted)
        st.session_state["link"] = (page, wanted)

    def widget(self, name: str) -> None:
        control, key = self.controls[name], f"{self.controls.group}.{name}"
        if st.session_state.get(key) != self.values[name]:
            st.session_state[key] = self.values[name]
        _draw(control, key=key, help=control.help, on_change=self._take, args=(name, key))

    def presets(self, presets: Mapping[str, Mapping[str, Any]], label: str) -> None:
        """One click each. A preset stays lit while the controls that any preset sets agree with it."""
        key = f"{self.controls.group}.presets.{label}"
        named = {name for values in presets.values() for name in values}
        complete = {title: self.controls.complete(values) for title, values in presets.items()}
        lit = (title for title, values in complete.items() if all(values[n] == self.values[n] for n in named))
        if st.session_state.get(key) != (title := next(lit, None)):
            st.session_state[key] = title

        def apply() -> None:
            if picked := st.session_state[key]:
                self.values |= {name: complete[picked][name] for name in named}

        st.pills(label, list(presets), key=key, on_change=apply, wrap=True)

    def _take(self, name: str, key: str) -> None:
        if st.session_state[key] is not None:  # a box that was emptied
            self.values[name] = self.controls[name].allowed(st.session_state[key])


def _draw(control: Control, **widget: Any) -> None:
    if isinstance(control, Range):
        draw: Any = st.number_input if control.typed else st.slider
        form = "%d" if control.kind is int else "%g"
        draw(control.label, control.low, control.high, control.default, step=control.step, format=form, **widget)
    elif isinstance(control, Stops):
        labels = dict(zip(control.values, control.labels, strict=True))
        st.select_slider(control.label, control.values, format_func=labels.__getitem__, **widget)
    elif isinstance(control, OneOf):
        labelled = control.options.__getitem__
        st.radio(control.label, list(control.options), format_func=labelled, horizontal=True, **widget)
    else:
        st.toggle(control.label, **widget)
