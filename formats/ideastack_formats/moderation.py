"""Which texts are hidden."""

from collections.abc import Callable

from ideastack_formats.options import Options


def moderator(options: Options) -> Callable[[str], bool] | None:
    """Tells whether a text is to be hidden; None if these options hide nothing."""
    words = {word.casefold() for word in options.blocklist}
    return (lambda text: not words.isdisjoint(text.casefold().split())) if options.moderate or words else None
