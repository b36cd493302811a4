"""The office's overrides, which hold in later runs without being given again."""

from dataclasses import dataclass, replace

from models.planning.intervals import Holding
from models.planning.ledger import Decision, Duty, Ledger, by_holding
from registries.errors import UserError, private


@dataclass(frozen=True)
class Override:
    holding_id: str
    action: str
    reason: str


def with_decisions(
    ledger: Ledger, overrides: list[Override], holdings: dict[str, Holding]
) -> Ledger:
    """A row that repeats its holding's last decision is that decision, and not another."""
    decisions = by_holding(ledger.decisions)
    open_holdings = {key for key, holding in holdings.items() if not holding.closed}
    known = {
        *holdings,
        *(d.holding_id for d in ledger.duties),
        *(v.holding_id for v in ledger.entries),
    }
    for row in overrides:
        own = decisions[row.holding_id]
        if own and (own[-1].action, own[-1].reason) == (row.action, row.reason):
            own[-1] = replace(own[-1], plan_from=ledger.plan_from)
        elif row.holding_id in (open_holdings if row.action == "add" else known):
            own.append(Decision(**vars(row), decided_on=ledger.as_of, plan_from=ledger.plan_from))
        else:
            raise UserError(
                f"The overrides name a closed or unknown holding: {private(row.holding_id)}. "
                "Is it spelled another way in `holdings`?"
            )
    return replace(ledger, decisions=[one for key in sorted(decisions) for one in decisions[key]])


def removal_in_force(decisions: list[Decision], ledger: Ledger) -> Decision | None:
    """Of one holding. A removal ends with its plan year, so that no farm is exempt for good."""
    last = next((d for d in reversed(decisions) if d.action != "unannounce"), None)
    return last if last and (last.action, last.plan_from) == ("remove", ledger.plan_from) else None


def withdrawing(duty: Duty, decisions: list[Decision], ledger: Ledger) -> Decision | None:
    """The decision on its holding that withdraws the duty.

    A removal does not cover what happens after it, and closes earlier complaints for good.
    """
    if duty.ground in ("due", "follow_up"):
        removal = removal_in_force(decisions, ledger)
        known = removal and (duty.ground == "due" or duty.arose_on < removal.decided_on)
        return removal if known else None
    closing = None
    for decision in decisions:
        if duty.ground == "complaint":
            if decision.action == "remove" and decision.decided_on > duty.arose_on:
                closing = decision
            elif decision.action == "restore":
                closing = None
        elif decision.action == "add" and decision.decided_on == duty.arose_on:
            closing = None
        elif decision.action in ("remove", "restore") and decision.decided_on >= duty.arose_on:
            closing = closing or decision
    return closing
