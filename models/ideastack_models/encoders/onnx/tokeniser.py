"""Texts to token ids, without the marks that begin and end a sequence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

Ids = list[int]


class Tokeniser(Protocol):
    begin: int
    end: int
    between: Ids  # What separates the two texts of a pair.

    def tokenise(self, texts: Sequence[str]) -> list[Ids]:
        """Each text's ids; none for a text in a script that the vocabulary lacks."""


def load_tokeniser(folder: Path) -> Tokeniser:
    pieces = folder / "sentencepiece.bpe.model"
    return _SentencePiece(pieces) if pieces.exists() else _Tokenizers(folder / "tokenizer.json")


def _is_read(text: str, known_pieces: list[str]) -> bool:
    """A vocabulary holds stray letters of scripts that its model never learnt, so a few of those are not enough."""
    known = [sum(map(str.isalnum, piece)) for piece in known_pieces]
    return max(known, default=0) > 1 or 2 * sum(known) > sum(map(str.isalnum, text))


class _SentencePiece:
    """XLM-R's vocabulary: the same ids as `tokenizers` gives, in a fifth of the memory."""

    begin, end, _UNKNOWN = 0, 2, 3

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_file=str(path))
        self.between = [self.end, self.end]

    def tokenise(self, texts: Sequence[str]) -> list[Ids]:
        return list(map(self._shifted, texts, self._model.encode(list(texts), num_threads=1), strict=True))

    def _shifted(self, text: str, ids: Ids) -> Ids:
        if 0 in ids and not _is_read(text, [self._model.id_to_piece(id) for id in ids if id]):
            return []
        return [id + 1 if id else self._UNKNOWN for id in ids]


class _Tokenizers:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._model = Tokenizer.from_file(str(path))
        self._model.no_padding()
        self._model.no_truncation()
        self.begin, *self.between, self.end = self._model.encode("", "").ids
        self._model.encode_special_tokens = True  # "</s>" in an answer is text.

    def tokenise(self, texts: Sequence[str]) -> list[Ids]:
        found = [self._model.encode(text, add_special_tokens=False).ids for text in texts]
        return [ids if any(map(str.isalnum, self._model.decode(ids))) else [] for ids in found]
