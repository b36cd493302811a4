"""Years of weekly runs, with all that can happen between them."""

import random
from collections import Counter
from datetime import date, timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from features.window import add_months
from models.planning.ledger import ADDITIONAL, OUTSIDE, Duty
from models.planning.rows import to_frame
from models.planning.summary import total_of
from models.planning.views import obligations_of, plan_of
from tests.models.planning.office import Office

START = date(2025, 1, 1)
NAMES = [f"F{number:02}" for number in range(48)]
FARM = st.sampled_from(NAMES)
RESULTS = [None] * 9 + ["minor", "substantial", "severe", "unknown"]
RECORDED_AS = {"complaint": "suspicion", "follow_up": "follow_up"}


class Years(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 1000), capacity=st.none() | st.integers(0, 40))
    def first_plan(self, seed, capacity):
        self.random, self.today = random.Random(seed), START
        self.office = Office(reserve_share=0.1 * (seed % 2))
        for number, name in enumerate(NAMES):
            self.office.farm(name, None, "LU" if number % 3 else "BE")
            last = START - timedelta(self.random.randrange(1, 1600))
            self.office.record(name, last, found=self.random.choice(RESULTS))
        self.reported = dict.fromkeys(range(len(NAMES)), START)
        self.sheets, self.overrides, self.delivered = {}, {}, {}
        self.run(capacity=capacity)
        assert all(row.lacking == 0 for row in self.office.summary)

    def visit(self, name, kind, **facts):
        """Made today, unless the farm has had its visit, and reported up to six weeks later."""
        records = self.office.records
        if all((r.holding_id, r.inspected_on) != (name, self.today) for r in records):
            self.reported[len(records)] = self.today + timedelta(self.random.choice([1, 1, 9, 42]))
            self.office.record(name, self.today, kind, self.random.choice(RESULTS), **facts)

    @rule(weeks=st.integers(1, 8))
    def weeks_pass(self, weeks):
        for _ in range(weeks):
            sheets = [
                v for v in self.office.visits() if v.is_open and v.visit_id not in self.sheets
            ]
            for sheet in self.random.sample(sheets, min(len(sheets), self.random.randrange(2))):
                kind = "routine" if sheet.basic else RECORDED_AS.get(sheet.ground, "other")
                number = self.random.choice([sheet.visit_id, None])
                self.sheets[sheet.visit_id] = sheet
                self.visit(sheet.holding_id, kind, announced=sheet.announced, visit_id=number)
            self.today += timedelta(7)
            self.run()

    @rule(name=FARM, kind=st.sampled_from(["routine", "suspicion", "follow_up", "other"]))
    def visit_outside_the_plan(self, name, kind):
        self.visit(name, kind)

    @rule(name=FARM, urgency=st.sampled_from(["urgent", "normal"]))
    def complaint(self, name, urgency):
        self.office.complain(name, self.today, urgency)

    @rule(name=FARM, action=st.sampled_from(["add", "remove", "restore"]), stays=st.booleans())
    def override(self, name, action, stays):
        if not self.office.holdings[name].closed:
            self.overrides[name] = name, action, f"decided on {self.today}"
            self.run()
            if not stays:
                del self.overrides[name]

    @rule(name=FARM)
    def closure(self, name):
        self.office.close(name)

    @rule(capacity=st.integers(0, 40))
    def new_capacity(self, capacity):
        self.run(capacity=capacity)
        assert sum(self.office.ledger.capacity.by_canton.values()) <= capacity

    @rule(canton=st.sampled_from(["BE", "LU"]))
    def delivery_without_a_canton(self, canton):
        self.run(without=[canton])

    @rule()
    def delivery_without_half_the_visits(self):
        self.run(every=2)

    def run(self, every=1, without=(), **choices):
        office, before = self.office, self.office.ledger
        known = [r for at, r in enumerate(office.records) if self.reported[at] <= self.today]
        known = [r for r in known if r.inspected_on < self.today][::every]
        listed = {name for name, h in office.holdings.items() if h.canton not in without}
        self.delivered |= {
            (r.holding_id, r.inspected_on): r for r in known if r.holding_id in listed
        }
        office.run(self.today, self.overrides.values(), records=known, without=without, **choices)
        self.no_duty_is_lost(listed)
        self.completion_follows_its_cause()
        self.counts_agree()
        if before:
            self.the_past_stays(before, choices)

    def no_duty_is_lost(self, listed):
        """Against the rules, worked out afresh from all that was ever delivered."""
        ledger = self.office.ledger
        duties = {(d.holding_id, d.ground, d.arose_on): d for d in ledger.duties}
        owed = [(c.holding_id, "complaint", c.received_on) for c in self.office.complaints]
        owed = [key for key in owed if key[2] < self.today]
        additional = {
            (v.holding_id, v.completed_on) for v in ledger.entries if v.ground in ADDITIONAL
        }
        for name in listed:
            records = [self.delivered[key] for key in sorted(self.delivered) if key[0] == name]
            if self.office.holdings[name].closed:
                continue
            if records[-1].severity in ("severe", "substantial"):
                owed.append((name, "follow_up", records[-1].inspected_on))
                assert duties[owed[-1]].state != "met"
            days = [r.inspected_on for r in records if r.kinds == ["routine"]]
            last = max(day for day in days if (name, day) not in additional)
            if add_months(last, 48) < ledger.plan_end:
                owed.append((name, "due", last))
                assert (
                    duties[owed[-1]].state in ("planned", "unplanned")
                    or "office" in duties[owed[-1]].reason
                )
        assert set(owed) <= duties.keys()
        for duty in ledger.duties:
            visit = ledger.visits.get(duty.visit_id)
            if duty.state == "planned":
                assert visit.is_open and ledger.is_this_years(visit)
                assert visit.holding_id == duty.holding_id and visit.due_on <= duty.due_on
                assert duty.ground == "due" or not visit.announced
            elif duty.state == "later":
                assert duty.due_on >= ledger.plan_end
            elif duty.state != "met":
                assert duty.reason and visit is None
                urgent = duty.ground in ("complaint", "added") and duty.holding_id in listed
                assert duty.state == "withdrawn" or not urgent

    def completion_follows_its_cause(self):
        ledger = self.office.ledger
        for duty in ledger.duties:
            if duty.state == "met":
                assert (duty.holding_id, duty.met_on) in self.delivered
                assert duty.met_on >= duty.arose_on + timedelta(duty.ground in ("due", "follow_up"))
        made = [visit for visit in ledger.visits.values() if visit.completed_on]
        assert all(v.ground == OUTSIDE or v.completed_on >= v.planned_on for v in made)
        trips = sorted(key for key in self.delivered if key[1] >= START)
        assert sorted((visit.holding_id, visit.completed_on) for visit in made) == trips

    def the_past_stays(self, before, choices):
        ledger = self.office.ledger
        assert ledger.entries[: len(before.entries)] == before.entries
        assert all(entry.cause for entry in ledger.entries[len(before.entries) :])
        for number, old in before.visits.items():
            new = ledger.visits[number]
            assert (new.announced, new.planned_on) == (old.announced, old.planned_on)
            assert new == old or not old.completed_on
        now = {duty.key: duty for duty in ledger.duties}
        assert all(now[duty.key] == duty or duty.state != "met" for duty in before.duties)
        if ledger.plan_from == before.plan_from and not choices:
            assert ledger.capacity.by_canton.items() >= before.capacity.by_canton.items()
        # A share is only ever short where no run could have helped it.
        new = [visit for number, visit in ledger.visits.items() if number not in before.visits]
        for row in self.office.summary:
            announced = [v for v in new if v.canton == row.canton and v.announced]
            assert not (row.lacking and announced)
            assert not row.lacking or any(
                f"{row.canton} by" in text for text in self.office.notices
            )

    def counts_agree(self):
        ledger, rows = self.office.ledger, self.office.summary
        plan, total = plan_of(ledger), total_of(rows)
        states = obligations_of(to_frame(Duty, ledger.duties))["state"]
        assert set(states) <= {"met", "planned", "withdrawn", "unplanned"}
        assert (total.visits, total.shortfall) == (len(plan), (states == "unplanned").sum())
        assert total.by_ground == Counter(plan["ground"])
        assert total.completed == plan["completed_on"].count()
        for row in rows:
            own = [visit for visit in self.office.visits() if visit.canton == row.canton]
            assert len(own) == row.visits + row.outside
            optional = [v for v in own if v.is_open and v.ground in ADDITIONAL]
            if row.holdings:
                assert not optional or (
                    len(own) + row.reserve <= row.capacity and not row.shortfall
                )
                assert not row.shortfall or len(own) >= row.capacity


TestYears = Years.TestCase
TestYears.settings = settings(max_examples=4, stateful_step_count=120)
