-- One row per stay that reaches into the window, with days counted from 1970.
SELECT
    holding,
    (event_date - DATE '1970-01-01')::INTEGER AS day_in,
    (until - DATE '1970-01-01')::INTEGER AS day_out,
    coalesce(if(born_on IS NULL, NULL, female)::TINYINT, -1)::TINYINT AS female,
    coalesce(born_on - DATE '1970-01-01', 0)::INTEGER AS born,
    coalesce(cow_since - DATE '1970-01-01', 0)::INTEGER AS cow_since
FROM recent
WHERE opens_stay;
