"""Which texts are hidden."""

from collections.abc import Callable

from ideastack_formats.options import Options


def moderator(options: Options) -> Callable[[str], bool] | None:
    """Tells whether a text is to be hidden; None if these options hide nothing."""
    if not options.moderate and not options.blocklist:
        return None
    from ideastack_formats.moderation.verdicts import verdicts  # Only here, so that other jobs load none of it.

    return verdicts(options.moderate, tuple(options.blocklist))
