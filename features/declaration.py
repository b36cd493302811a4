"""What a feature declaration is made of, and the groups and slots that features share."""

from dataclasses import dataclass, field
from typing import Literal

from registries.tables import EVENTS

Unit = Literal["count", "number", "share", "days", "years", "flag", "category", "own"]

MOVEMENTS = "movements"  # as a table's name: the movement table of the species at hand


@dataclass(frozen=True)
class Group:
    name: str
    label: str
    in_paper: bool = True


@dataclass(frozen=True)
class Feature:
    """One feature, or a family of them where name and label have `{slots}`."""

    name: str
    unit: Unit
    label: str
    group: str
    table: str  # that it is made from
    needs: tuple[str, ...] = ()  # optional columns of that table, or "table.column" of another
    derives_from: tuple[str, ...] = ()  # other groups, whose matter it shows in another way
    zero_if_covered: bool = False  # no record means 0, where the table covers the holding
    zero_with: str | None = None  # no record means 0, where this other feature has a value
    in_model: bool = True
    ages: bool = False  # its value moves with time alone, while nothing happens on the farm
    slots: dict[str, str] = field(default_factory=dict)  # the words for the label's slots

    @property
    def text(self) -> str:
        return self.label.format(**self.slots)

    @property
    def topic(self) -> str:
        """The group whose story it tells."""
        return self.derives_from[0] if self.derives_from else self.group


PERCENTILES = (5, 25, 50, 75, 95)
HERD_CLASSES = {
    "cows": "cows",
    "heifers": "heifers over 1 year",
    "young_females": "females of 161 to 365 days",
    "female_calves": "female calves",
    "bulls": "males over 1 year",
    "young_males": "males of 161 to 365 days",
    "male_calves": "male calves",
}
AGE_CLASSES = {  # of every species but cattle
    "adult_females": "adult females",
    "growing_females": "growing females",
    "suckling_females": "females of suckling age",
    "adult_males": "adult males",
    "growing_males": "growing males",
    "suckling_males": "males of suckling age",
}
_FLOWS = {
    "pigs_in": "pigs arriving",
    "pigs_out": "pigs leaving",
    "animals_in": "animals arriving",
    "animals_out": "animals leaving",
}

# Slots with a closed list of values, and the words that a label uses for each. Any other slot
# takes its values from the extracts, and ends the feature's name.
SLOTS = {
    "event": {event: event.replace("_", " ") for event in EVENTS},
    "percentile": {str(p): "median" if p == 50 else f"{p}th percentile" for p in PERCENTILES},
    "herd_class": HERD_CLASSES | AGE_CLASSES,
    "series": {"herd": "whole herd", **HERD_CLASSES, **AGE_CLASSES, **_FLOWS},
    "breed_type": {"dairy": "dairy", "beef": "beef", "dual": "dual-purpose"},
}

PROGRAMME_GROUPS = ("bts", "raus", "other_programmes")  # in `groups_off`, also "programmes"
GROUPS = {
    group.name: group
    for group in (
        Group("region", "Region"),
        Group("structure", "Farm structure"),
        Group("livestock", "Declared livestock"),
        Group("other_species", "Other species"),
        Group("bts", "BTS housing programme"),
        Group("raus", "RAUS outdoor programme"),
        Group("other_programmes", "Other programmes"),
        Group("herd", "Herd by age and sex"),
        Group("breeds", "Breeds and names"),
        Group("notifications", "Notifications"),
        Group("notification_age", "Age at notification"),
        Group("notification_delay", "Reporting delays"),
        Group("departure_reasons", "Departure reasons"),
        Group("deaths", "Deaths and stillbirths"),
        Group("lost", "Lost animals"),
        Group("abortion_tests", "Abortion tests"),
        Group("dynamics", "Herd dynamics"),
        Group("pig_flows", "Loads in and out"),
        Group("transport", "Transport distance and time"),
        Group("inspection_history", "Inspection history", in_paper=False),
        Group("trends", "Last year against earlier years", in_paper=False),
        Group("shrunk_rates", "Rates adjusted for herd size", in_paper=False),
        Group("network", "Trading partners", in_paper=False),
        Group("surroundings", "Records of neighbours and partners", in_paper=False),
        Group("shared_score", "The keeper's other species", in_paper=False),
        Group("indicators", "The office's own indicators", in_paper=False),
    )
}
