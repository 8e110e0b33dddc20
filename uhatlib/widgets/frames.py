"""A frame is all that a browser needs to show a widget in one state, as JSON values."""

import json
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from uhatlib.errors import UhatError
from uhatlib.widgets.form import Form
from uhatlib.widgets.panels import Shown, banner, cause

Frame = dict[str, Any]
State = Mapping[str, object]


def find_view(name: str) -> Callable[[Form], Shown]:
    """A view is named after its module in `views`, or else as "package.module:function"."""
    path = name if ":" in name else f"uhatlib.widgets.views.{name}:view"
    view: Callable[[Form], Shown] = pkgutil.resolve_name(path)
    return view


def frame(view: str, state: State) -> Frame:
    """Run the view of that name. Bad input gives a frame with an error."""
    form = Form(state)
    try:
        shown = find_view(view)(form)
    except UhatError as refusal:
        result: Frame = {"error": {"control": form.at_fault, "message": cause(refusal)}}
    else:
        summary = banner(shown.outcome, shown.summary)
        result = {"summary": summary, "panels": list(shown.panels)}
    return result | {"controls": form.controls, "values": form.values}


def respond(view: str, state: str) -> str:
    """What the book's worker calls: JSON in, JSON out."""
    return json.dumps(frame(view, json.loads(state)))
