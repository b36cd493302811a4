-- `calvings`: one row per dam, with the day her first calving became known.
CREATE TABLE calvings AS
SELECT calf.dam AS animal, min(birth.known_on) AS known_on
FROM cattle_events AS birth
JOIN animals AS calf USING (animal)
WHERE birth.event IN ('birth', 'stillbirth') AND calf.dam IS NOT NULL
GROUP BY ALL;

-- `history`: one row per event. For a birth, arrival or import, `until` ends the stay. For a
-- departure it is the day the animal is next seen. 9999-12-31 means never.
CREATE TABLE history AS
SELECT
    animal, holding, event, event_date, notified_on, known_on, reason,
    NULL::BOOLEAN AS female, NULL::DATE AS born_on, NULL::DATE AS cow_since,
    NULL::DATE AS until, NULL::INTEGER AS came_from, NULL::UTINYINT AS flaw
FROM cattle_events
LIMIT 0;
