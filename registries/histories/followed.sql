-- One row per event, as `history` stores it. A female is a cow from the day after her first
-- calving is known, or from her species' age for it, since early calvings may predate the extract.
CREATE OR REPLACE TEMP VIEW followed_events AS
SELECT
    animal,
    holding,
    (enum_range(NULL::event_kind)::event_kind[])[event_code + 1] AS event,
    event_date,
    delay,
    reason,
    female,
    born_on,
    CASE WHEN female THEN least(calved_on + 1, born_on + getvariable('mother_days')::INTEGER) END AS cow_since,
    until,
    came_from,
    flaw
FROM followed;
