-- One row per event of a range of animals. No reason has the number after the last reason's.
SELECT
    animal, holding, event_date AS day, enum_code(event) AS kind,
    (notified_on - event_date)::INTEGER AS delay,
    coalesce(enum_code(reason), len(enum_range(NULL::leaving_reason)))::INTEGER AS reason
FROM query_table($source)
WHERE animal BETWEEN $first::UBIGINT AND $last::UBIGINT;
