"""The languages of lists and sheets. Each but English has a gettext catalogue in this folder."""

from typing import Literal, get_args

Language = Literal["en", "de", "fr", "it"]
LANGUAGES: tuple[str, ...] = get_args(Language)
