"""Grouping as a scikit-learn estimator."""

from collections.abc import Hashable
from hashlib import blake2b
from inspect import Parameter, Signature
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from ideastack.embeddings import as_vectors, encoder_of
from ideastack.local import as_job, wordings
from ideastack_formats.items import texts_by_id
from ideastack_formats.moderation import moderator
from ideastack_formats.options import Options
from ideastack_formats.problems import IdeastackError
from ideastack_models.arrays import Floats, Ints, chunks
from ideastack_models.assigning import Centroids
from ideastack_models.encoders import Encoder, load_encoder
from ideastack_models.pipeline import group_texts
from ideastack_models.text.cleaning import bare, clean, fold

_PARAMETERS = ["prompt", *Options.model_fields]
_WITHOUT_TEXTS = ("kmeans", "threshold", "ward", "hdbscan")  # The methods that read no words. The first is the default.


class Grouper(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Puts texts into named groups, and new texts into those groups.

    The parameters are `prompt` and the options of `ideastack.group`; None means the default. `X` is a list, a Series
    or one column of texts, or else the vectors of an earlier step. After `fit`, `result_` has the groups, and
    `labels_` has each text's index in `result_.groups`, or -1.
    """

    def __init__(self, **options: Any) -> None:
        for name in sorted(options.keys() - _PARAMETERS):
            raise IdeastackError("Unknown field", field=f"options.{name}")
        for name in _PARAMETERS:
            setattr(self, name, options.get(name))

    # scikit-learn reads the parameters from here, so each can be set although it was not given.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter("self", Parameter.POSITIONAL_OR_KEYWORD),
            *(Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in _PARAMETERS),
        ]
    )

    def fit(self, X: Any, y: Any = None, *, embeddings: Any = None) -> Self:
        """Group `X`. `embeddings`, a row for each text, take the place of the model's; `y` is not used."""
        items, given = _read(X, embeddings)
        options = self.get_params(deep=False)
        prompt = options.pop("prompt")
        if items is None:
            assert given is not None
            options["method"] = _method_for_vectors(options["method"])
        keys = None if given is None or items is not None else _digests(given)
        job = as_job(items if keys is None else _row_names(keys), prompt, options)
        if not job.options.traits.groups_items:
            raise IdeastackError("Topics group words, not items; use ideastack.group", field="options.method")
        texts = texts_by_id(job.items)
        read = wordings(texts.values(), job.prompt)
        if given is None:
            encoder = _encoded_once(load_encoder(job.options.model), read)
        else:
            encoder = encoder_of(as_vectors(given, len(texts)), read, job)
        result = group_texts(texts, job.prompt, job.options, encoder).in_order_of(texts)
        labels = np.array(result.labels, np.intp)

        keys = keys or [_key(text) for text in texts.values()]
        hidden = {item.id for item in result.hidden or ()}
        rows = list(
            {key: row for row, (key, id) in enumerate(zip(keys, texts, strict=True)) if id not in hidden}.values()
        )
        distinct = [read[row] for row in rows]
        self._centroids = Centroids(
            encoder.encode(distinct),
            None if items is None else distinct,
            labels[rows],
            encoder.encode([clean(job.prompt or "")])[0],
            encoder.signature,
        )
        self._known = {keys[row]: int(labels[row]) for row in rows}
        # As they were at the fit, whatever is set later.
        self._prompt, self._options = job.prompt, job.options.model_copy(update={"seed_groups": [], "judge": None})
        self._has_model = given is None or job.options.model is not None
        self.result_, self.labels_ = result, labels
        return self

    def predict(self, X: Any, *, embeddings: Any = None) -> Ints:
        """For each text, the label of the fitted group that it fits, or -1. A fitted text gets its fitted label."""
        check_is_fitted(self)
        items, given = _read(X, embeddings)
        if items is None:
            assert given is not None
            found = self._assign(given, None, "X")
            return np.array([self._known.get(*pair) for pair in zip(_digests(given), found, strict=True)], np.intp)
        texts = list(texts_by_id(as_job(items, None, {}).items).values())
        vectors = None if given is None else as_vectors(given, len(texts))
        settled = self._settled(texts)
        new = [row for row, label in enumerate(settled) if label is None]
        labels = np.array([-1 if label is None else label for label in settled], np.intp)
        for part in chunks(len(new)):
            read = wordings((texts[row] for row in new[part]), self._prompt)
            some = self._model().encode(read) if vectors is None else vectors[new[part]]
            labels[new[part]] = self._assign(some, read, "options.model" if vectors is None else "embeddings")
        return labels

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.sparse = True
        return tags

    def _settled(self, texts: list[str]) -> list[int | None]:
        """The labels that need no vector: of texts that are hidden, blank, ignored or were fitted."""
        hides, ignored = moderator(self._options), {"", *(bare(_key(text)) for text in self._options.ignore)}
        return [
            -1 if hides and hides(text) else self._known.get(key := _key(text), -1 if bare(key) in ignored else None)
            for text in texts
        ]

    def _model(self) -> Encoder:
        if not self._has_model:
            raise IdeastackError("This was fitted on your vectors, so new texts need theirs too", field="embeddings")
        return load_encoder(self._options.model)

    def _assign(self, vectors: Floats, read: list[str] | None, field: str) -> Ints:
        if len(vectors) and vectors.shape[1] != self._centroids.dimensions:
            widths = f"{vectors.shape[1]:,} columns, and the fitted ones had {self._centroids.dimensions:,}"
            raise IdeastackError(f"These vectors have {widths}", field=field)
        return self._centroids.assign(vectors, read)


def _read(X: Any, embeddings: Any) -> tuple[Any, Any]:
    """The texts and the vectors; either may be None. One column is of texts, even if they are numbers."""
    if isinstance(X, list | tuple) and X and all(isinstance(row, list | tuple | np.ndarray) for row in X):
        X = np.array(X, object)
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) != 2:
        return X, embeddings
    if shape[1] == 1 and not issparse(X):
        return np.asarray(X, object)[:, 0], embeddings
    if embeddings is not None or (shape[0] and not issparse(X) and _has_texts(X)):
        raise IdeastackError("Give a list of texts, or one column of a table", field="items")
    return None, as_vectors(X, field="X")


def _has_texts(table: Any) -> bool:
    return not hasattr(type(table), "detach") and any(isinstance(cell, str) for cell in np.asarray(table[:1]).flat)


def _method_for_vectors(method: str | None) -> str:
    if method not in (None, *_WITHOUT_TEXTS):
        choice = f"fit(texts, embeddings=vectors), or one of {', '.join(_WITHOUT_TEXTS)}"
        raise IdeastackError(f"Vectors alone do not suit the {method} method. Use {choice}", field="options.method")
    return method or _WITHOUT_TEXTS[0]


def _key(text: str) -> str:
    return fold(clean(text))


def _digests(vectors: Floats) -> list[Hashable]:
    return [blake2b(row.astype(np.float16).tobytes(), digest_size=12).digest() for row in vectors]


def _row_names(keys: list[Hashable]) -> list[str]:
    """Texts to stand for vectors. Equal rows get one text, and so count as a repeated answer."""
    first: dict[Hashable, int] = {}
    return [f"row {first.setdefault(key, row)}" for row, key in enumerate(keys)]


def _encoded_once(encoder: Encoder, texts: list[str]) -> Encoder:
    """The grouping and the centroids both need the vectors, and the encoder's own cache is too small for some jobs."""
    distinct = list(dict.fromkeys(texts))
    parts = (distinct[part] for part in chunks(len(distinct), encoder.AT_ONCE))
    kept = {text: row for some in parts for text, row in zip(some, encoder.stored(some), strict=True)}
    return encoder.with_store(lambda asked: [kept.get(text) for text in asked])
