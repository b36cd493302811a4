-- No rows: `pseudonym` is the first 64 bits of HMAC-SHA256 (RFC 2104) over the kind and the id.
-- The kind is H for holdings, A for animals and I for inspections.

SET VARIABLE inner_key = $inner_key;
SET VARIABLE outer_key = $outer_key;

CREATE MACRO pseudonym(kind, id) AS kind || upper(left(sha256(
    getvariable('outer_key') || unhex(sha256(getvariable('inner_key') || encode(kind || id)))
), 16));

CREATE MACRO cell_centre(value, size) AS round((floor(value / size) + 0.5) * size, 3);

-- A reason that few holdings give is free text, which may name someone.
CREATE TABLE common_reasons AS
SELECT reason FROM raw_cattle_events WHERE reason IS NOT NULL
GROUP BY reason HAVING count(DISTINCT holding_id) >= 5;
