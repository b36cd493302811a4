"""Any species gets the features of cattle or of pigs, from the shared tables."""

from datetime import date, timedelta

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from features.farm.measures import species_to_rank
from features.movements.wording import _general
from pipelines.cli import farmrisk
from pipelines.loading import open_extracts
from pipelines.settings import Settings
from registries.errors import UserError
from registries.tables import EVENTS
from tests.tables import extracts, features, fitted, write

AS_OF = date(2025, 1, 1)
HOLDINGS = "holding_id,canton,holding_type\nA,BE,all_year\nB,BE,all_year\nS,BE,abattoir"
EVENT = "animal_id,holding_id,event,event_date,notified_on,species"
LOAD = "origin_id,destination_id,event_date,head_count,notified_on,species"
FLOCK = f"""{EVENT}
1,A,birth,2022-01-01,,Schafe
2,A,birth,2024-03-01,,Schafe
3,A,birth,2024-07-10,,Schafe
4,A,birth,2024-01-01,,Schafe
4,A,death,2024-06-20,,Schafe
1,B,birth,2023-01-01,,Pferde
1,A,birth,2024-12-01,,Rind"""
ANIMALS = "animal_id,sex,species\n1,female,sheep\n1,male,\n2,female,\n3,male,Lamm\n3,male,Bock"
LOADS = (
    f"{LOAD}\nA,B,2023-01-01,300,,Geflügel\nB,S,2024-12-31,240,,Geflügel\nA,B,2024-06-01,7,,pigs"
)


def opened(folder, given, **tables):
    write(folder, holdings=HOLDINGS, **tables)
    return open_extracts(folder, Settings.model_validate({"input": given}), ("holdings",))


def counts(frame, holding):
    row = frame.filter(regex="^count_of_").loc[holding]
    return {name.removeprefix("count_of_"): count for name, count in row.items() if count}


def test_species_that_share_numbers_keep_their_own_animals_and_age_classes():
    with extracts(holdings=HOLDINGS, animal_events=FLOCK, animals=ANIMALS) as found:
        assert [kind.name for kind in species_to_rank(found, AS_OF)] == [
            "cattle",
            "horses",
            "sheep",
        ]
        cattle, horses, sheep = (fitted(found, AS_OF, s) for s in ("cattle", "horses", "sheep"))
    assert counts(sheep, "A") == {"adult_females": 1, "growing_females": 1, "suckling_males": 1}
    assert counts(horses, "B") == {"growing_males": 1}
    assert counts(cattle, "A") == {"male_calves": 1}
    assert sheep.loc["A", "suckling_deaths_per_100_births"] == 25
    assert not sheep.columns.str.contains("cow|calf|calves|heifer|bull|beef").any()


def test_the_table_decides_how_a_species_moves():
    loads = LOADS.replace("Geflügel", "Schafe")
    with extracts(holdings=HOLDINGS, transports=loads) as found:
        sheep, pigs = fitted(found, AS_OF, "sheep"), fitted(found, AS_OF, "pigs")
    wanted = ["animals_per_load_in", "animals_out_per_animal_in", "slaughter_share"]
    assert sheep.loc["B", wanted].tolist() == pytest.approx([300, 0.8, 1])
    assert not sheep.columns.str.contains("pig").any()
    assert pigs.loc["B", "pigs_per_load_in"] == 7


DAYS = st.dates(date(2021, 1, 1), date(2025, 3, 1))
PLACES = st.sampled_from("ABS")


@settings(max_examples=3)
@given(
    st.lists(
        st.tuples(st.integers(1, 6), PLACES, st.sampled_from(EVENTS), DAYS, DAYS), min_size=30
    ),
    st.lists(st.tuples(PLACES, PLACES, DAYS, st.integers(1, 99), DAYS), min_size=15),
)
def test_the_same_records_give_the_same_values_for_any_species(events, loads):
    def table(header, rows, *species):
        return [header.split(","), *((*row, name) for name in species for row in rows)]

    tables = {
        "cattle_events": table(EVENT, events, ""),
        "animal_events": table(EVENT, events, "goats", "alpacas"),
        "transports": table(LOAD, loads, "pigs", "poultry"),
    }
    with extracts(holdings=HOLDINGS, **tables) as found:
        for known, other in (("cattle", "alpacas"), ("pigs", "poultry")):
            expected, frame = fitted(found, AS_OF, known), fitted(found, AS_OF, other)
            names = [name for name in expected if _general(name) and "calf" not in name]
            same = frame[list(map(_general, names))].set_axis(names, axis=1)
            pd.testing.assert_frame_equal(same, expected[names], check_exact=True)


def test_records_after_the_day_do_not_trace_or_rank_a_species():
    visited = "holding_id,species,inspected_on,violation\nA,sheep,2021-06-01,no"
    with extracts(holdings=HOLDINGS, inspections=visited, animal_events=FLOCK) as found:
        [sheep] = species_to_rank(found, date(2022, 1, 1))
    assert sheep.movement_table is None


def test_a_species_whose_records_stop_early_is_no_quiet_flock():
    farms = [f"F{number}" for number in range(60)]
    days = [date(2022, 1, 1) + timedelta(n) for n in range(1096)]
    loads = [
        (farms[n % 60], farms[n * 7 % 59], day, 10, "", species)
        for species, last in (("poultry", date(2024, 7, 1)), ("rabbits", AS_OF))
        for n, day in enumerate(days)
        if day < last
    ]
    holdings = [("holding_id", "canton"), *((farm, "BE") for farm in farms)]
    with extracts(holdings=holdings, transports=[LOAD.split(","), *loads]) as found:
        assert found.resolve_as_of(None) == AS_OF
        [gap] = found.gaps("transports (poultry)", AS_OF)
        assert gap.start == date(2024, 7, 1)
        assert fitted(found, AS_OF, "poultry")["animals_in_per_year"].isna().all()
        assert fitted(found, AS_OF, "rabbits")["animals_in_per_year"].notna().all()
        with pytest.raises(UserError, match="transports ends on 2024-12-31"):
            found.resolve_as_of(date(2025, 6, 1))


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"animal_events": FLOCK, "cattle_events": FLOCK}, "has cattle, and so has cattle_events"),
        ({"transports": LOADS, "pig_transports": LOADS}, "has pigs, and so has pig_transports"),
        ({"transports": LOADS.replace("pigs", "cattle")}, "belong in cattle_events"),
        (
            {"animal_events": FLOCK, "transports": LOADS.replace("pigs", "sheep")},
            "has sheep, and so has animal_events",
        ),
    ],
)
def test_a_species_has_one_record_of_its_movements(tables, message):
    with pytest.raises(UserError, match=message):
        features(AS_OF, holdings=HOLDINGS, **tables)


def test_pigs_may_still_come_in_a_file_called_transports(tmp_path):
    given = {"tables": {"pig_transports": {"files": ["transports.csv"]}}}
    with opened(tmp_path, given, transports=LOADS) as found:
        assert list(found.reports) == ["holdings", "pig_transports"]


def test_the_settings_declare_a_species(tmp_path):
    alpacas = {"names": {"de": "Alpakas"}, "size_bands": [2, 8], "suckling_days": 310}
    flock = FLOCK.replace("Schafe", "ALPAKAS")
    tables = {"animal_events": flock, "animals": ANIMALS.replace("sheep", "Alpakas")}
    with opened(tmp_path, {"species": {"alpacas": alpacas}}, **tables) as found:
        assert found.traced_species(AS_OF)["alpacas"].size_bands == (2, 8)
        assert counts(fitted(found, AS_OF, "alpacas"), "A") == {
            "adult_females": 1,
            "suckling_females": 1,
            "suckling_males": 1,
        }


def test_a_declared_species_is_named_in_the_language_of_the_list():
    given = {"input": {"species": {"deer": {"names": {"de": "Hirsche", "fr": "cervidés"}}}}}
    lists = Settings.model_validate(given).lists
    named = [lists.translator(language=own).term("deer") for own in ("de", "fr", "it")]
    assert named == ["Hirsche", "cervidés", "deer"]


@pytest.mark.parametrize(
    ("name", "declared", "message"),
    [
        ("Schafe", {}, "must be written sheep"),
        ("cattle", {}, "cannot be declared"),
        ("deer", {"size_bands": [9, 3]}, "must rise"),
        ("deer", {"suckling_days": 400}, "fewer than"),
    ],
)
def test_a_wrong_declaration_is_refused(name, declared, message):
    with pytest.raises(ValidationError, match=message):
        Settings.model_validate({"input": {"species": {name: declared}}})


def test_init_finds_the_shared_tables_and_offers_every_species(tmp_path):
    write(tmp_path, holdings=HOLDINGS, bewegungen=FLOCK.replace("Pferde", "PF"), fahrten=LOADS)
    assert CliRunner().invoke(farmrisk, ["init", str(tmp_path)]).exit_code == 0
    draft = (tmp_path / "farmrisk.toml").read_text(encoding="utf-8")
    assert '[input.tables.animal_events]\nfiles = ["bewegungen.csv"]' in draft
    assert '[input.tables.transports]\nfiles = ["fahrten.csv"]' in draft
    assert "cattle, pigs, sheep, goats, horses, poultry, ignore" in draft
    assert '"PF" = "?"' in draft
    assert '"Schafe"' not in draft
