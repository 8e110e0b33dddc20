"""How long each call runs on after its `seconds` are up."""

import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from unittest.mock import patch

from benchmarks.report import table
from tests import large_models
from uhatlib import Budget, BudgetExceeded, budget, translate, verify
from uhatlib.gallery import stored_rounds

SECONDS = 0.5


def late_by(call):
    """On the processor's clock, so that other processes do not count. None if it ends in time."""
    with patch.object(budget, "monotonic", time.process_time):
        start = time.process_time()
        with suppress(BudgetExceeded):
            call(budget=Budget(seconds=SECONDS))
        late = time.process_time() - start - SECONDS
    return late if late > 0 else None


def overshoot():
    calls = large_models.calls()
    calls[translate.to_ltl, "trained weights"] = lambda: partial(
        translate.to_ltl, stored_rounds()[-1]
    )
    wide = large_models.occurred_before(256)
    calls[verify.shortest_word, "256 tokens"] = lambda: partial(verify.shortest_word, wide)
    stopped = defaultdict(list)
    for (function, kind), prepare in calls.items():
        if (late := late_by(prepare())) is not None:
            stopped[large_models.name(function)].append((late, kind))

    rows = (
        (f"`{name}`", str(len(runs)), f"{max(runs)[0]:.2f} s", max(runs)[1])
        for name, runs in sorted(stopped.items())
    )
    table("Stopping on time", ["Call", "Inputs past the limit", "Latest by", "On"], rows)
