-- One row per event of a range of animals, in order.
WITH part AS (
    SELECT *, (notified_on - event_date)::INTEGER AS delay
    FROM query_table($source)
    WHERE animal BETWEEN $first::UBIGINT AND $last::UBIGINT
)
FROM timeline(part);
