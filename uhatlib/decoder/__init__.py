"""Causal transformers that can average, know their positions, and write before they answer.

`layers` defines a head and a feed-forward step, `network` builds and runs a model from them, and
`cache` is the KV cache that makes it quick.
"""

from uhatlib.decoder.layers import Look
from uhatlib.decoder.network import Decoder, Run, Size

__all__ = ["Decoder", "Look", "Run", "Size"]
