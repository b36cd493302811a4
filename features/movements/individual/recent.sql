-- `recent`: one row per known event of a share of the wanted holdings that falls in the window
-- or opens a stay reaching into it.
CREATE OR REPLACE TEMP TABLE recent AS
SELECT
    animal, holding, event, event_date, reason, female, born_on, cow_since,
    event IN ('birth', 'arrival', 'import') AS opens_stay,
    least(until, $as_of) AS until,
    delay
FROM known_history
SEMI JOIN (FROM wanted WHERE holding % $parts = $part) USING (holding)
WHERE event_date >= $start OR (event IN ('birth', 'arrival', 'import') AND until >= $start);
