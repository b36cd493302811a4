"""An office on paper: its holdings, records and overrides, and runs of the planner on them."""

from dataclasses import replace
from datetime import date

import pandas as pd

from models.planning.decisions import Override
from models.planning.duties import Complaint
from models.planning.intervals import Holding
from models.planning.ledger import Record
from models.planning.notices import plan_notices
from models.planning.selection import plan_visits
from models.planning.settings import PlanSettings
from models.planning.summary import summarise_plan
from models.planning.year import open_ledger, take_duties, take_reports
from models.rules import lottery


def day(text):
    return date.fromisoformat(str(text))


class Office:
    def __init__(self, **settings):
        self.settings = PlanSettings(**settings)
        self.holdings, self.records, self.complaints = {}, [], []
        self.worse_than_chance = []
        self.ledger, self.stated_start = None, date(2018, 1, 1)

    def farm(self, name, last_basic="2023-06-01", canton="BE", species=("cattle",), **facts):
        facts = {"holding_type": "all_year", "opened_on": None, "closed": False} | facts
        self.holdings[name] = Holding(name, canton, **facts, species=list(species))
        for kept in species if last_basic else ():
            self.record(name, last_basic, species=kept)
        return self

    def farms(self, count, prefix="F", **facts):
        for number in range(count):
            self.farm(f"{prefix}{number:03}", **facts)
        return self

    def record(self, name, on, kind="routine", found=None, species="cattle", **facts):
        """`found` is the severity of a violation."""
        severity = None if found == "unknown" else found
        facts = {"announced": kind == "routine", "violation": bool(found), "visit_id": None} | facts
        self.records.append(Record(name, species, day(on), [kind], severity=severity, **facts))
        return self

    def complain(self, name, on, urgency="normal", species=None):
        self.complaints.append(Complaint(name, species, day(on), urgency, "thin calves"))
        return self

    def close(self, name):
        self.holdings[name] = replace(self.holdings[name], closed=True, species=[])

    def run(self, as_of, overrides=(), plan_from=None, without=(), records=None, **settings):
        """`without` are cantons that the delivery lacks."""
        settings = replace(self.settings, **settings)
        holdings = {name: h for name, h in self.holdings.items() if h.canton not in without}
        records = self.records if records is None else records
        records = [r for r in records if r.inspected_on < day(as_of) and r.holding_id in holdings]
        ledger = open_ledger(self.ledger, day(as_of), plan_from and day(plan_from))
        ledger = take_reports(ledger, records, holdings, self.stated_start, settings, 0)
        overrides = [Override(*row) for row in overrides]
        ledger = take_duties(ledger, holdings, overrides, self.complaints, settings)
        ranked = [holding for holding in holdings.values() if holding.species]
        farms = pd.DataFrame(
            {"canton": [h.canton for h in ranked], "species": [h.species[0] for h in ranked]},
            [holding.holding_id for holding in ranked],
        )
        farms["chooses"] = ~farms["species"].isin(self.worse_than_chance)
        self.farms_by_risk = farms.assign(risk=lottery(farms.index, as_of)).sort_values("risk")[
            ::-1
        ]
        self.ledger = self.plan(ledger, holdings, settings)
        self.summary = summarise_plan(self.ledger, self.farms_by_risk, settings)
        self.notices = plan_notices(self.ledger, holdings, self.summary, 0, settings)
        return self

    def plan(self, ledger, holdings, settings):
        return plan_visits(ledger, holdings, self.farms_by_risk, settings, 0)

    def duties(self, name=None):
        return [
            (d.holding_id, d.ground, str(d.due_on), d.state)[bool(name) :]
            for d in self.ledger.duties
            if name in (None, d.holding_id)
        ]

    def visits(self, name=None, *grounds):
        return [
            visit
            for visit in self.ledger.visits.values()
            if self.ledger.is_this_years(visit)
            and name in (None, visit.holding_id)
            and visit.ground in (grounds or [visit.ground])
        ]
