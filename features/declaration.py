"""What a feature declaration is made of, and the groups that features fall in."""

from dataclasses import dataclass, field
from typing import Literal

Unit = Literal["count", "number", "share", "days", "years", "flag", "category", "own"]


@dataclass(frozen=True)
class Group:
    name: str
    label: str
    in_paper: bool = True


@dataclass(frozen=True)
class Feature:
    """One feature, or a family of them where name and label have `{slots}`."""

    name: str
    group: str
    unit: Unit
    label: str
    zero_with: str | None = None  # absent means 0 wherever this column has a value
    in_model: bool = True
    retells: str | None = None  # another group, whose matter this feature shows in another way
    slots: dict[str, str] = field(default_factory=dict)  # the words for the label's slots

    @property
    def text(self) -> str:
        return self.label.format(**self.slots)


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
        Group("pig_flows", "Pig flows"),
        Group("transport", "Transport distance and time"),
        Group("inspection_history", "Inspection history", in_paper=False),
        Group("trends", "Last year against earlier years", in_paper=False),
        Group("shrunk_rates", "Rates adjusted for herd size", in_paper=False),
        Group("network", "Trading partners", in_paper=False),
        Group("indicators", "The office's own indicators", in_paper=False),
    )
}
