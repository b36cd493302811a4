-- One row per known event of the unsettled animals, in order.
WITH known AS (
    FROM history
    SEMI JOIN unsettled USING (animal)
    WHERE known_on(event_date, delay) < getvariable('as_of')
)
FROM timeline(known);
