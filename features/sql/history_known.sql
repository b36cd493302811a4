-- `known_history`: one row per event known before the as-of date, less the ignored ones (repeats
-- and events after death). An `until` on or after that date is not known yet.
CREATE OR REPLACE TABLE resettled AS FROM history LIMIT 0;

INSERT INTO resettled BY NAME FROM followed_events;

CREATE OR REPLACE VIEW known_history AS
FROM (
    FROM history ANTI JOIN unsettled USING (animal) WHERE known_on < getvariable('as_of')
    UNION ALL
    FROM resettled
)
WHERE flaw NOT IN (1, 2);
