"""Causal transformers that can average, know their positions, and write before they answer.

`layers` defines a head and a feed-forward step, `network` builds and runs a model from them,
`cache` is the KV cache that makes it quick, and `constructions` has three models to start from.
"""

from uhatlib.decoder.constructions import copy, majority, parity
from uhatlib.decoder.layers import Look
from uhatlib.decoder.network import Decoder, Run, Size

__all__ = ["Decoder", "Look", "Run", "Size", "copy", "majority", "parity"]
