-- `event_batch`: one row per event of a range of animals.
CREATE OR REPLACE TABLE event_batch AS
FROM events WHERE animal BETWEEN $first::UBIGINT AND $last::UBIGINT;
