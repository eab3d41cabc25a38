"""Encoders turn cleaned texts into unit vectors."""

from ideastack_models.encoders.base import Encoder
from ideastack_models.encoders.loading import load_encoder

__all__ = ["Encoder", "load_encoder"]
