"""Encoders turn cleaned texts into unit vectors."""

from ideastack_models.encoders.encoder import Encoder
from ideastack_models.encoders.registry import load_encoder

__all__ = ["Encoder", "load_encoder"]
