"""The head of office's questions, answered in sentences."""

import re
from collections.abc import Iterator

from models.assessment import Assessment
from models.evaluation.audit import DIMENSIONS
from models.evaluation.fairness import Times, over_listed
from models.planning.outlook import Curve, Outlook
from models.planning.summary import CantonPlan, Outcomes
from outputs.locale.translator import Translator
from registries.extracts.quality import Quality

_MOST_NAMED = 4


def trust(part: Assessment, _: Translator) -> tuple[str, str]:
    """A verdict, and what it rests on."""
    model, name = part.model, _.term(part.name).capitalize()
    evidence, ranker = model.evidence, model.index.ranker
    verdicts = {
        "better": _("Yes."),
        "unclear": _("Not proven: it is not clearly better than chance."),
        "worse": _("No: it did worse than chance, so it chooses no visits."),
        "untested": _("Not known: there are too few past results to test it."),
    }
    sentences = []
    if not model.index.trained:
        sentences.append(_("It follows a simple rule ({rule}).", rule=_.term(ranker)))
    if model.standing != "untested":
        right = evidence.auc_of(ranker)
        value, low, high = (_.count(100 * share) for share in (right.value, right.low, right.high))
        past = _(
            "Of two farms visited in past years, it put the one with the violation first {value} "
            "times in 100 ({low} to {high})."
        )
        sentences.append(past.format(value=value, low=low, high=high))
    if model.standing != "untested" and model.index.trained:
        rule = _.count(100 * evidence.auc_of(evidence.rival).value)
        clear = _("That is clearly more than the best simple rule's {rule}.", rule=rule)
        close = _("The best simple rule reaches {rule}, which is not clearly less.", rule=rule)
        sentences.append(clear if evidence.verdict == "wins" else close)
    return f"{name}. {verdicts[model.standing]}", " ".join(sentences)


def in_practice(outcomes: Outcomes, _: Translator) -> tuple[str, str]:
    heading = _("In practice:")
    if not outcomes.difference:
        return heading, _(
            "Too few of the list's own visits have been made to compare them with those drawn by "
            "lot."
        )
    found = {row.ground: _.value(row.found.value, "share") for row in outcomes.grounds}
    rates = _(
        "Visits from the list found a violation in {risk} of cases, and those drawn by lot in "
        "{random}."
    )
    clear = outcomes.difference.low > 0 or outcomes.difference.high < 0
    verdict = _("That difference is clear.") if clear else _("That difference may still be luck.")
    return heading, f"{rates.format(**found)} {verdict}"


def gain(outlook: Outlook, plan: CantonPlan, species: list[Assessment], _: Translator) -> list[str]:
    if not outlook.risk_visits:
        return [
            _(
                "No figure can be given: no list with an estimate of risk chooses a visit in this"
                " plan."
            )
        ]
    value, low, high = map(_.count, (outlook.gain.value, outlook.gain.low, outlook.gain.high))
    sentences = [
        _(
            "About {value} more than by lot, and with good or bad luck between {low} and {high}.",
            value=value,
            low=low,
            high=high,
        ),
        _(
            "The list chooses {chosen} of the {visits} visits; the others are owed or drawn by "
            "lot. In all, the plan should find about {expected} violations.",
            chosen=_.count(plan.by_ground["risk"]),
            visits=_.count(plan.visits),
            expected=_.count(plan.expected),
        ),
    ]
    if any(not part.model.index.trained for part in species):
        sentences.append(_("Animals ranked by a simple rule are not counted here."))
    if any(part.model.index.trained and part.model.standing != "better" for part in species):
        sentences.append(_("Part of this rests on a list that has not proven itself."))
    return sentences


def other_capacities(curve: Curve | None, _: Translator) -> list[str]:
    if curve is None:
        return [_("No figure can be given without an estimate of risk.")]
    step = max(round(curve.planned / 10), 1)
    more, fewer = (
        min(step, len(curve.by_list) - 1 + curve.owed - curve.planned),
        min(step, curve.planned - curve.owed),
    )
    sentences = []
    if more > 0:
        found = _.value(curve.change(more), "number")
        sentences.append(
            _(
                "{visits} more visits would find about {found} more violations.",
                visits=_.count(more),
                found=found,
            )
        )
    if fewer > 0:
        found = _.value(-curve.change(-fewer), "number")
        sentences.append(
            _("{visits} fewer would find about {found} fewer.", visits=_.count(fewer), found=found)
        )
    return [
        *sentences,
        _("Below {visits}, visits that are owed go unmade.", visits=_.count(curve.owed)),
    ]


def fairness(species: list[Assessment], _: Translator) -> Iterator[tuple[str, str]]:
    """For each way of grouping farms."""
    headings = {
        "canton": _("By canton:"),
        "zone": _("By zone:"),
        "holding_type": _("By type of holding:"),
        "size": _("By size of herd:"),
        "programmes": _("By welfare programme:"),
    }
    for dimension in DIMENSIONS:
        groups = [
            (_.term(part.name), _group_name(group, _), times)
            for part in species
            for group, times in over_listed(part.audit[dimension]).items()
        ]
        if groups:
            yield headings[dimension], " ".join(_verdicts(groups, dimension == "size", _))


def _group_name(group: str, _: Translator) -> str:
    return _.term(re.sub(r"^(\d+) or more$", r"\1+", re.sub(r"^(\d+) to (\d+)$", r"\1–\2", group)))


def _verdicts(
    groups: list[tuple[str, str, Times | None]], by_species: bool, _: Translator
) -> Iterator[str]:
    """Groups are named `by_species` where each species has its own."""
    too_often = _(
        "Farms with {species} in the group “{group}” are near the top {listed} times as often as "
        "the average farm, but had violations {found} times as often."
    )
    favoured = [(species, group, t) for species, group, t in groups if t and t.clearly_more]
    for species, group, times in favoured:
        listed, found = _.points(times.listed), _.points(times.found)
        yield too_often.format(species=species, group=group, listed=listed, found=found)
    named = [(f"{species} {group}" if by_species else group, t) for species, group, t in groups]
    judged = dict.fromkeys(name for name, times in named if times)
    unjudged = dict.fromkeys(name for name, __ in named if name not in judged)
    if judged and favoured:
        yield _("No other group is picked clearly more often than its violations explain.")
    elif judged:
        yield _("No group is picked clearly more often than its violations explain.")
    if judged:
        yield _("Checked: {groups}.", groups=", ".join(judged))
    if unjudged:
        yield _("Too few farms or visits to tell: {groups}.", groups=", ".join(unjudged))


def data_faults(quality: Quality, fates: dict[str, int], _: Translator) -> list[str]:
    gap = _("The table {table} has a gap from {start} to {end} ({canton}).")
    faults = [
        gap.format(
            table=g.table, start=_.day(g.start), end=_.day(g.end), canton=g.canton or _("all")
        )
        for g in quality.gaps[:_MOST_NAMED]
    ]
    if more := len(quality.gaps[_MOST_NAMED:]):
        faults.append(_("Further gaps: {count}.", count=more))
    if rejected := sum(table.rows_rejected for table in quality.tables):
        read = _.count(sum(table.rows_read for table in quality.tables))
        faults.append(
            _(
                "Rows not used, as faulty, repeated or on other topics: {count} of {all}.",
                count=_.count(rejected),
                all=read,
            )
        )
    if quality.unread:
        faults.append(
            _(
                "Files or sheets that were delivered but not read: {count}.",
                count=len(quality.unread),
            )
        )
    if quality.strange_codes:
        columns = ", ".join(sorted({codes.column for codes in quality.strange_codes}))
        faults.append(
            _("Some codes are unknown or spelled in two ways: {columns}.", columns=columns)
        )
    if weak := sorted({match.table for match in quality.matches if match.share < 0.9}):
        faults.append(
            _(
                "Over a tenth of the rows fit no known farm, animal or visit: {tables}.",
                tables=", ".join(weak),
            )
        )
    if quality.thin_months:
        faults.append(
            _(
                "Some months have far fewer records than usual: {tables}.",
                tables=", ".join(quality.thin_months),
            )
        )
    if "inspector_id" in quality.absent_columns.get("inspections", []):
        faults.append(
            _(
                "Visits do not name their inspector, so a strict inspector's area can pass for "
                "one of bad farms."
            )
        )
    ranked = _(
        "{ranked} of {all} holdings are ranked; the others are closed, of other types or without "
        "animals."
    )
    counts = ranked.format(ranked=_.count(fates["Ranked"]), all=_.count(sum(fates.values())))
    return [*(faults or [_("The checks found nothing wrong.")]), counts]
