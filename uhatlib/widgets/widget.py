"""A widget as a notebook sees it: live where there is a kernel, and a still picture elsewhere."""

import json
import sys
from dataclasses import dataclass
from html import escape
from importlib.util import find_spec
from typing import Any

from uhatlib._support.argument_checks import one_of
from uhatlib._support.progress_line import is_building
from uhatlib.errors import UhatError, brief
from uhatlib.widgets.frames import Frame, State, frame


@dataclass(frozen=True, repr=False)
class Widget:
    """Shows itself when it ends a cell. Its controls need the package `anywidget`."""

    _view: str
    _title: str
    _state: State
    _as_typed: bool = False  # a state that a reader left, which may be half typed

    def __post_init__(self) -> None:
        first = self._first_frame()
        for control in first["controls"]:
            name, given = control["name"], self._state.get(control["name"])
            if "options" in control and isinstance(given, str):
                one_of(given, tuple(control["options"]), f"`{name}`")
            elif "options" not in control and not isinstance(given, (str, type(None))):
                raise UhatError(f"a widget takes its {name} as text, not as {brief(given)}")
        if "error" in first and not self._as_typed:
            raise UhatError(first["error"]["message"])

    def _first_frame(self) -> Frame:
        return frame(self._view, self._state)

    def __repr__(self) -> str:
        return f"<widget: {self._title}>"

    def _still(self) -> str:
        """The first frame. The book's build finds it by its attribute, and brings it to life."""
        shown = self._first_frame()
        if "error" in shown:
            shown = {"summary": escape(shown["error"]["message"]), "panels": []}
        spec = json.dumps({"view": self._view, "title": self._title, "state": dict(self._state)})
        return (
            f'<div class="uhat-widget tex2jax_ignore mathjax_ignore" data-spec="{escape(spec)}">'
            f"<p>{shown['summary']}</p>{''.join(shown['panels'])}"
            "<p><i>For the controls, run this cell with anywidget installed.</i></p></div>"
        )

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"text/plain": repr(self), "text/html": self._still()}
        if is_building() or not find_spec("anywidget"):
            return data, {}
        from uhatlib.widgets.notebook_host import NotebookHost

        if "google.colab" in sys.modules:  # leave Colab no still picture to prefer
            del data["text/html"]
        host = NotebookHost(self._view, self._title, self._state)
        live, metadata = host._repr_mimebundle_() or ({}, {})
        return live | data, metadata
