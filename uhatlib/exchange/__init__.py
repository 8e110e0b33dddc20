"""To and from other tools: Spot, MONA, ABC, OpenFst, JFLAP, Graphviz, TikZ and automata-lib."""

from uhatlib.exchange.aiger import to_aiger
from uhatlib.exchange.att import from_att
from uhatlib.exchange.automata_lib import from_automata_lib, to_automata_lib
from uhatlib.exchange.jflap import from_jflap
from uhatlib.exchange.ltlf_reading import from_ltlf
from uhatlib.exchange.ltlf_writing import to_ltlf
from uhatlib.exchange.mona import to_mona
from uhatlib.exchange.pictures import to_dot, to_tikz

__all__ = [
    "from_att",
    "from_automata_lib",
    "from_jflap",
    "from_ltlf",
    "to_aiger",
    "to_automata_lib",
    "to_dot",
    "to_ltlf",
    "to_mona",
    "to_tikz",
]
