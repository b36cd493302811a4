-- `known_history`: one row per event known before the as-of date, less the ignored ones (repeats
-- and events after death). An `until` on or after that date is not known yet.
SET VARIABLE ignored = $ignored;

CREATE OR REPLACE TEMP VIEW known_history AS
FROM (
    FROM history ANTI JOIN unsettled USING (animal) WHERE event_date < getvariable('as_of')
    UNION ALL
    FROM resettled
)
WHERE NOT list_contains(getvariable('ignored'), flaw);
