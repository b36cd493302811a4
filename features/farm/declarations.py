"""The features of this folder's queries."""

from functools import partial

from features.declaration import PROGRAMME_GROUPS, Feature

_place = partial(Feature, table="holdings")
_structure = partial(Feature, group="structure", table="farm_structure")
_declared = partial(Feature, group="livestock", table="livestock", zero_with="declared_head_count")
_others = partial(Feature, group="other_species", table="livestock", zero_with="other_species_count")
_programme = partial(Feature, table="programmes", zero_if_covered=True)
_abortions = partial(Feature, group="abortion_tests", table="lab_results", zero_if_covered=True)
_UNITS = "livestock_units"

FARM_FACTS = ("area_ha", "in_bts", "in_raus")  # for inspectors, beside each species' own facts
YEARLY = (
    _place("canton", "category", "Canton", "region"),
    _place("zone", "category", "Zone", "region", needs=("zone",)),
    _place("holding_type", "category", "Holding type", "structure", needs=("holding_type",)),
    _structure("production_system", "category", "Production system", needs=("production_system",)),
    _structure("area_ha", "number", "Farmed area (ha)", needs=("area_ha",)),
    _structure("workforce", "number", "Workforce (standard labour units)", needs=("workforce",)),
    _structure("livestock_units", "number", "Livestock units", needs=(_UNITS,)),
    _structure("units_per_worker", "number", "Livestock units per labour unit", needs=(_UNITS, "workforce")),
    _structure("units_per_ha", "number", "Livestock units per hectare", needs=(_UNITS, "area_ha")),
    _declared("declared_head_count", "count", "Declared animals"),
    _declared("declared_count_{category}", "count", "Declared animals in category {category}"),
    _declared("declared_share_{category}", "share", "Share of declared animals in category {category}"),
    _others("other_species_count", "count", "Other species kept"),
    _others("also_keeps_{species}", "count", "Other animals kept: {species}"),
    _programme("in_bts", "flag", "In the BTS housing programme", "bts"),
    _programme("bts_category_count", "count", "Animal categories in BTS", "bts", needs=("category",)),
    _programme("bts_for_{category}", "flag", "In BTS for category {category}", "bts"),
    _programme("in_raus", "flag", "In the RAUS outdoor programme", "raus"),
    _programme("raus_category_count", "count", "Animal categories in RAUS", "raus", needs=("category",)),
    _programme("raus_for_{category}", "flag", "In RAUS for category {category}", "raus"),
    _programme("other_programme_count", "count", "Other programmes joined", "other_programmes"),
    _programme("in_programme_{programme}", "flag", "In programme {programme}", "other_programmes"),
    _programme("programmes_left", "count", "Programmes left since the year before", "trends", derives_from=PROGRAMME_GROUPS),
)
INDICATORS = (
    Feature("indicator_{indicator}", "own", "Indicator {indicator}", "indicators", "indicators"),
)
ABORTION_TESTS = (
    _abortions("abortion_tests_per_year", "number", "Abortion tests per year"),
    _abortions("abortion_tests_for_{disease}", "number", "Abortion tests per year: {disease}"),
    _abortions("abortion_positives_for_{disease}", "number", "Positive abortion tests per year: {disease}"),
)
