"""Items, and the limits on them."""

import unicodedata
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Discriminator, FailFast, Field, StrictStr, Tag

from ideastack_formats.problems import IdeastackError
from ideastack_formats.shape import Input, optional

MAX_CHARACTERS = 10_000
MAX_ITEMS = 200_000
MAX_BYTES = 32 * 2**20

Text = Annotated[StrictStr, Field(max_length=MAX_CHARACTERS)]
Id = Annotated[StrictStr, Field(min_length=1, max_length=128)]
Author = Annotated[StrictStr, Field(min_length=1, max_length=128)]


class Item(Input):
    """One answer."""

    id: Id
    text: Text
    author: Author | None = optional("Who gets its points; shown to the owner alone")
    votes: int | None = optional("Of an ungrouped item, once voting has opened; ignored in a request")
    also: list[str] | None = optional("With `mentions`: further groups that it speaks of; ignored in a request")


def _form(item: object) -> str | None:
    return "<text>" if isinstance(item, str) else "<item>" if isinstance(item, dict | Item) else None


def _one_form(items: list[str | Item]) -> list[str | Item]:
    seen = set()
    for position, item in enumerate(items):
        if isinstance(item, str) != isinstance(items[0], str):
            raise IdeastackError("Send all items as strings, or all with ids", field=str(position))
        if isinstance(item, Item):
            if item.id in seen:
                raise IdeastackError("An earlier item in this request has the same id", field=f"{position}.id")
            seen.add(item.id)
    return items


_FORMS = Discriminator(
    _form, custom_error_type="item_type", custom_error_message='An item is a string, or an object with "id" and "text"'
)
Items = Annotated[
    list[Annotated[Annotated[Text, Tag("<text>")] | Annotated[Item, Tag("<item>")], _FORMS]],
    Field(max_length=MAX_ITEMS),
    FailFast(),
    AfterValidator(_one_form),
]


def texts_by_id(items: Sequence[str | Item]) -> dict[str, str]:
    """A string's id is its position."""
    return dict((str(at), item) if isinstance(item, str) else (item.id, item.text) for at, item in enumerate(items))


def duplicate_key(text: str) -> str:
    """What identical answers have in common, whatever their letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def id_order(id: str) -> tuple[int, str]:
    """A sort key that puts "9" before "10", and "g9" before "g10"."""
    return len(id), id
