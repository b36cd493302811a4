"""The deliveries from which the visits' results cannot be told."""

from registries.database import Database, value_of
from registries.parsing.reading import TableReport

_MANY_PENDING = 20

_SHARED_NUMBERS = """SELECT count(*) FROM (
    SELECT finding FROM claims GROUP BY finding
    HAVING count(DISTINCT (holding, inspected_on)) > max(shares)
)"""
_RESULTS = """SELECT count(*) FILTER (violation), count(*) FILTER (NOT violation),
    count(*) FILTER (violation IS NULL) FROM inspections"""


def result_stops(db: Database, reports: dict[str, TableReport]) -> list[str]:
    stops = []
    if shared := value_of(db, _SHARED_NUMBERS):
        stops.append(
            f"findings: the inspection_id of {shared:,} of its rows is shared by visits to several "
            "holdings or on several days, so it is ambiguous whose finding it is. Add the columns "
            "holding_id and inspected_on to findings, or give each visit its own number."
        )
    [(failed, passed, unknown)] = db.execute(_RESULTS).fetchall()
    findings = reports.get("findings")
    if passed or not unknown or (findings and (findings.rows_used or findings.stops)):
        return stops
    if findings:
        stops.append(
            "findings: it has no rows, so every visit would seem to have passed. Export it again, "
            "or give each visit's result in the column `violation` of inspections."
        )
    elif unknown >= max(_MANY_PENDING, failed):
        stops.append(
            f"inspections: `violation` is empty in {unknown:,} visits, and no visit passed. Empty "
            "means that the result is pending: write no where a visit found nothing."
        )
    return stops
