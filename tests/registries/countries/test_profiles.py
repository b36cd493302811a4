from dataclasses import replace

from registries.countries import CH
from registries.extracts.loading import load_extracts
from registries.settings import InputSettings
from registries.simulation.farms import CANTONS


def test_the_swiss_regions_are_the_cantons_and_liechtenstein():
    assert sorted(CH.regions) == sorted([*(canton for canton, *_ in CANTONS), "LI"])


def test_another_profile_gives_no_swiss_meanings(db, folder):
    elsewhere = replace(CH, spellings={}, animal_codes={}, bounds={})
    extracts = folder(
        holdings="holding_id,Kanton,holding_type,east,species\nH1,FL,12,7,1110\nH2,FL,Markt,,Rind\n"
    )
    load_extracts(db, extracts, InputSettings(), (), elsewhere)
    query = """SELECT canton, holding_type, species
        FROM holdings JOIN holding_species USING (holding) ORDER BY holding"""
    assert db.execute(query).fetchall() == [("FL", "12", "1110"), ("FL", "market", "cattle")]


def test_swiss_bounds_reject_degrees_given_as_metres(read, db):
    text = "holding_id,canton,east,north\nH1,BE,7.4,200000\nH2,BE,600000,200000\n"
    assert len(read("holdings", text, max_rejected_share=1)) == 1
    problems = db.execute("SELECT problem FROM rejects").fetchall()
    assert problems == [("not a number from 50000 to 3000000",)]
