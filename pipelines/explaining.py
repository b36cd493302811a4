"""Answer for one holding of a finished run: why it stands where it does."""

from pathlib import Path

from models.explanation.reasons import topic_points
from outputs.locale.languages import Language
from outputs.reasons.farmer import write_farmers_page
from outputs.reasons.text import Pair, holding_text, versus_text
from outputs.stored.run import StoredRun, species_file
from registries.errors import UserError
from registries.pseudonyms.codebook import as_in_run


def explanation(
    run: Path,
    holding_id: str,
    versus: str | None,
    out: Path | None,
    language: Language | None,
    codebook: Path | None,
) -> str:
    stored = StoredRun.open(run)
    asked = [number.strip() for number in (holding_id, versus) if number is not None]
    scores = stored.table("scores.parquet")
    holdings = as_in_run(asked, scores["holding_id"], codebook)
    kept = [scores[scores["holding_id"] == holding] for holding in holdings]
    if any(own.empty for own in kept):
        raise UserError(
            "This run ranks no such holding. It may be closed, an abattoir or a market, "
            "or spelled another way in scores.parquet."
        )
    farm_list = stored.farm_list(holdings).renamed(dict(zip(holdings, asked, strict=True)))
    canton, lists = kept[0]["canton"].iloc[0], stored.lists
    translator = lists.translator(canton, language)
    if out:
        tables = [str(row["table"]) for row in stored.manifest.row_counts]
        office = lists.canton_office.get(canton, lists.office)
        write_farmers_page(out, farm_list, asked[0], tables, office, translator)
    if versus is None:
        return holding_text(farm_list, asked[0], translator)
    shared = sorted(set(kept[0]["species"]) & set(kept[1]["species"]))
    if not shared:
        raise UserError("The two holdings keep no species in common, so they are on no one list.")
    pairs = {species: _pair(stored, species, holdings) for species in shared}
    return versus_text(farm_list, asked[0], asked[1], pairs, translator)


def _pair(stored: StoredRun, species: str, holdings: list[str]) -> Pair:
    shares, features = (
        stored.table(species_file(folder, species), holdings).set_index("holding_id").loc[holdings]
        for folder in ("explanations", "features")
    )
    return Pair(topic_points(shares)[0], shares, features)
