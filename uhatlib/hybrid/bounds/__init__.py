"""What a finite state or a window cannot do: witnesses, ceilings on accuracy, and costs.

A reader answers from its state and the token that it is reading, as an SSM layer does. Accuracy
is measured at the last position, among the inputs that have an answer.
"""

from uhatlib.hybrid.bounds.collisions import Collision, count_prefixes, find_collision, ssm_step
from uhatlib.hybrid.bounds.fano import fano_bits, fano_ceiling
from uhatlib.hybrid.bounds.fooling import fooling_pair, reach
from uhatlib.hybrid.bounds.pure_models import Cost, copy_costs, copy_with_state, copy_with_windows
from uhatlib.hybrid.bounds.window_accuracy import best_window_accuracy

__all__ = [
    "Collision",
    "Cost",
    "best_window_accuracy",
    "copy_costs",
    "copy_with_state",
    "copy_with_windows",
    "count_prefixes",
    "fano_bits",
    "fano_ceiling",
    "find_collision",
    "fooling_pair",
    "reach",
    "ssm_step",
]
