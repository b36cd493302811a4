-- One row per event of a share of the animals, in the order that `follow_lives` needs.
SELECT
    e.animal, e.holding, e.notified_on, e.known_on, e.reason,
    (e.event_date - DATE '1970-01-01')::INTEGER AS day,
    enum_code(e.event) AS event_code,
    a.sex = 'female' AS female,
    (coalesce(a.born_on, DATE '9999-12-31') - DATE '1970-01-01')::INTEGER AS born,
    c.known_on AS calved_on
FROM (FROM query_table($source) WHERE abs(animal % $parts) = $part) AS e
LEFT JOIN (FROM animals WHERE abs(animal % $parts) = $part) AS a USING (animal)
LEFT JOIN (FROM calvings WHERE abs(animal % $parts) = $part) AS c USING (animal)
ORDER BY e.animal, day, event_code, e.holding, e.known_on, e.notified_on, e.reason;
