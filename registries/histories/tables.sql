-- `history`: one row per event, known `greatest(delay, 0)` days after it. For a birth, arrival or
-- import, `until` ends the stay; for a departure it is the day the animal is next seen.
CREATE TABLE history AS
SELECT
    animal, holding, event, event_date, NULL::INTEGER AS delay, reason,
    NULL::BOOLEAN AS female, NULL::DATE AS born_on, NULL::DATE AS cow_since,
    NULL::DATE AS until, NULL::INTEGER AS came_from, NULL::UTINYINT AS flaw
FROM events
LIMIT 0;

CREATE MACRO known_on(event_date, delay) AS event_date + greatest(delay, 0);

-- Events in the order that `follow_lives` needs. Of repeats, the first to be known comes first.
CREATE MACRO timeline(events) AS TABLE
SELECT animal, event_date, enum_code(event) AS event_code, holding, delay, reason
FROM query_table(events)
ORDER BY animal, event_date, event_code, holding, delay NULLS FIRST, reason;
