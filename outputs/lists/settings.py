"""The `[lists]` section of the settings."""

from dataclasses import dataclass, field

from outputs.locale.languages import Language
lazy from outputs.locale.translator import Translator


@dataclass(frozen=True)
class ListSettings:
    language: Language = "en"
    canton_language: dict[str, Language] = field(default_factory=dict)
    labels: dict[Language, dict[str, str]] = field(default_factory=dict)  # of the office's codes
    office: str | None = None  # whom a farmer can ask
    canton_office: dict[str, str] = field(default_factory=dict)
    own_codes: bool = False

    def translator(self, canton: str = "", language: Language | None = None) -> Translator:
        language = language or self.canton_language.get(canton, self.language)
        labels = {code.lower(): label for code, label in self.labels.get(language, {}).items()}
        return Translator(language, labels)
