-- One row per event, as `history` stores it. A female is a cow from the day after her first
-- calving is known, or from three years of age, since early calvings may predate the extract.
CREATE OR REPLACE VIEW followed_events AS
SELECT
    animal, holding, notified_on, known_on, reason, female, flaw,
    enum_range(NULL::event_kind)[event_code + 1]::event_kind AS event,
    DATE '1970-01-01' + day AS event_date,
    nullif(DATE '1970-01-01' + birthday, DATE '9999-12-31') AS born_on,
    CASE WHEN female THEN least(calved_on + 1, born_on + 1096) END AS cow_since,
    DATE '1970-01-01' + followed.until AS until,
    nullif(followed.came_from, -1) AS came_from
FROM followed;
