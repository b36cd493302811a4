import re
import tomllib
from pathlib import Path

from pipelines.settings import Settings


def test_the_settings_page_names_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs/reference/settings.md").read_text(encoding="utf-8")
    example = page.split("```")[1].removeprefix("toml")
    assert Settings.model_validate(tomllib.loads(example)) == Settings()
    stated = tomllib.loads(re.sub(r"(?m)^# ", "", example))
    for section, defaults in Settings().model_dump(exclude={"input", "seed", "country"}).items():
        assert stated[section].keys() == defaults.keys()
