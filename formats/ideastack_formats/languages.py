"""The languages whose stop words can be asked for."""

from ideastack_formats.problems import IdeastackError

CORE_LANGUAGES = ("en", "es", "pt", "de", "fr", "nl", "no")


def language_codes(listed: str) -> list[str]:
    """From a list such as "de, en-GB"."""
    import stopwordsiso  # Only here: it reads all its lists as it loads.

    codes = [code.strip().lower().partition("-")[0] for code in listed.split(",")]
    codes = ["no" if code in ("nb", "nn") else code for code in codes]
    if not all(map(stopwordsiso.has_lang, codes)):
        raise IdeastackError(f"There are stop words for {', '.join(sorted(stopwordsiso.langs()))}", field="language")
    return codes
