"""The view's host in Jupyter and Colab: the kernel answers each request with a frame."""

from importlib.resources import files

import anywidget
import traitlets

from uhatlib.widgets.frames import State, frame

_STATIC = files("uhatlib.widgets") / "static"


class NotebookHost(anywidget.AnyWidget):
    _esm = "".join((_STATIC / name).read_text("utf-8") for name in ("view.js", "steps.js"))
    _esm += "\nexport default { render };\n"
    _css = (_STATIC / "view.css").read_text("utf-8")

    spec = traitlets.Dict().tag(sync=True)
    request = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)

    def __init__(self, view: str, title: str, state: State) -> None:
        super().__init__(spec={"title": title, "state": dict(state)}, frame=frame(view, state))
        self._view = view
        self.observe(self._answer, "request")

    def _answer(self, _: object) -> None:
        self.frame = frame(self._view, self.request["state"]) | {"id": self.request["id"]}
