"""The living cattle, as one record each, and how they enter the registry."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from registries.simulation.extract import NOTHING, Extract, coded
from registries.simulation.farms import NEVER, Farms, Kind
from registries.species import CATTLE

BREEDS = (
    ("Holstein", "dairy"), ("Red Holstein", "dairy"), ("Braunvieh", "dairy"), ("Jersey", "dairy"),
    ("Swiss Fleckvieh", "dual"), ("Simmental", "dual"), ("Montbéliarde", "dual"),
    ("Eringer", "dual"), ("Limousin", "beef"), ("Angus", "beef"), ("Charolais", "beef"),
    ("Cross", "beef"),
)  # fmt: skip
_DAIRY_BREEDS, _SUCKLER_BREEDS, _CROSS = (0, 0, 1, 2, 2, 3, 4, 5, 6), (5, 7, 8, 8, 9, 10, 11), 11
_NAMES = (
    "Alma", "Bella", "Blüemli", "Diana", "Edelweiss", "Fiona", "Flora", "Gloria", "Heidi", "Luna",
    "Mirabelle", "Nora", "Tulipe", "Vreni", "Anton", "Bruno", "César", "Leo", "Max", "Sämi",
)  # fmt: skip
_FEMALE_NAMES = 14

# Columns of equal length: id, female, breed, born, home (its keeper), place (where it stands),
# cow, calves_on, for_sale, slaughter_on, and busy_until (no event on or before that day).
Herd = dict[str, np.ndarray]


def ear_tags(ids: np.ndarray) -> pa.Array:
    digits = pa.array(120_000_000_000 + ids, mask=ids == NOTHING).cast(pa.string())
    return pc.binary_join_element_wise("CH", digits, "")


def usual_breed(farms: Farms, home: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Mostly the holding's own breed, which its position decides."""
    choice = np.where(rng.random(len(home)) < 0.85, home, rng.integers(63, size=len(home)))
    dairy, suckler = (np.take(b, choice % len(b)) for b in (_DAIRY_BREEDS, _SUCKLER_BREEDS))
    return np.where(farms.kind[home] == Kind.DAIRY, dairy, suckler)


def calf_breed(dam_breed: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(len(dam_breed)) < 0.15, _CROSS, dam_breed)


def new_animals(
    first_id: int,
    home: np.ndarray,
    born: np.ndarray,
    breed: np.ndarray,
    female: np.ndarray,
    breeding: np.ndarray,
    rng: np.random.Generator,
) -> Herd:
    """Heifers for `breeding` calve at about 28 months; the others become veal or beef."""
    count = len(home)
    lifespan = np.where(rng.random(count) < 0.45, 150, 440) * rng.uniform(0.85, 1.25, count)
    return {
        "id": first_id + np.arange(count),
        "female": female,
        "breed": breed.astype(np.int8),
        "born": born.astype(np.int32),
        "home": home.astype(np.int32),
        "place": home.astype(np.int32),
        "cow": np.zeros(count, bool),
        "calves_on": np.where(breeding, born + rng.integers(740, 950, count), NEVER).astype("i4"),
        "for_sale": np.zeros(count, bool),
        "slaughter_on": np.where(breeding, NEVER, born + lifespan).astype(np.int32),
        "busy_until": born.astype(np.int32),
    }


def register(
    extract: Extract,
    animals: Herd,
    dam_ids: np.ndarray,
    numbering: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Add rows to `animals`. Keepers with a habit of `numbering` give a number for a name."""
    count, breed = len(dam_ids), animals["breed"]
    name = np.where(
        animals["female"],
        rng.integers(_FEMALE_NAMES, size=count),
        rng.integers(_FEMALE_NAMES, len(_NAMES), count),
    )
    for_meat = animals["calves_on"] == NEVER
    numbered = numbering[animals["home"]] + for_meat + 0.6 * rng.standard_normal(count) > 1
    number = pa.array(animals["id"] % 9000 + 1000, mask=rng.random(count) < 0.2).cast(pa.string())
    extract.add(
        "animals",
        animal_id=ear_tags(animals["id"]),
        sex=coded(("male", "female"), animals["female"].astype(np.int8)),
        born_on=animals["born"],
        breed=coded([name for name, _ in BREEDS], breed),
        breed_type=coded([use for _, use in BREEDS], breed),
        name=pc.if_else(numbered, number, coded(_NAMES, name)),
        dam_id=ear_tags(dam_ids),
        species="cattle",
    )


def head_counts(herd: Herd, farms: Farms, day: int) -> np.ndarray:
    """Animals standing on each holding, by category A1 to A9."""
    age, female, cow = day - herd["born"], herd["female"], herd["cow"]
    young = (age <= 160).astype(np.int8) + (age <= 365)
    category = np.where(female, 2 + young, 5 + young + (age <= 730))
    category[cow] = farms.kind[herd["home"][cow]] != Kind.DAIRY
    cells = herd["place"] * len(CATTLE.categories) + category
    return np.bincount(cells, minlength=len(farms) * len(CATTLE.categories)).reshape(len(farms), -1)
