"""Write a pseudonymised run's lists again, with real numbers and contacts."""

from dataclasses import replace
from pathlib import Path

from outputs.lists.cantons import write_canton
from outputs.locale.languages import Language
from outputs.stored.run import StoredRun
from pipelines.folders import new_folder
from pipelines.settings import load_settings
from registries.errors import UserError
from registries.fieldwork.reading import read_contacts
from registries.pseudonyms.codebook import read_codebook


def write_revealed(
    run: Path,
    out: Path,
    codebook: Path,
    canton: str | None,
    contacts: Path | None,
    language: Language | None,
    config: Path | None,
) -> None:
    stored, settings = StoredRun.open(run), load_settings(config, None)
    cantons, numbers = stored.farm_list().by_canton(), read_codebook(codebook)
    if canton:
        name = next((name for name in (canton, canton.upper()) if name in cantons), None)
        if name is None:
            raise UserError(f"This run has no canton {canton!r}. It has {', '.join(cantons)}.")
        cantons = {name: cantons[name]}
    holdings = {
        h for own in cantons.values() for t in (own.farms, own.plan) for h in t["holding_id"]
    }
    if unknown := holdings - numbers.keys():
        raise UserError(
            f"{codebook} lacks {len(unknown):,} of the run's holdings. "
            "Was it made with these extracts and the same key?"
        )
    people = read_contacts(contacts, settings.input.mapping("contacts")) if contacts else None
    if people is not None and not people["holding_id"].isin(numbers.values()).any():
        raise UserError(f"{contacts} has none of the codebook's real numbers.")
    with new_folder(out) as draft:
        for name, farm_list in cantons.items():
            real = replace(farm_list.renamed(numbers), own_codes=settings.own_codes)
            real = real if people is None else replace(real, contacts=people)
            write_canton(draft, name, real, stored.lists.translator(name, language))
