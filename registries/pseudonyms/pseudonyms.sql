-- No rows: `pseudonym` is the first 64 bits of HMAC-SHA256 (RFC 2104) over the kind and the id.
-- The kind is H for holdings, A for animals, I for inspections, P for people and T for text.

SET VARIABLE inner_key = $inner_key;
SET VARIABLE outer_key = $outer_key;

CREATE MACRO pseudonym(kind, id) AS kind || upper(left(sha256(
    getvariable('outer_key') || unhex(sha256(getvariable('inner_key') || encode(kind || id)))
), 16));

CREATE MACRO cell_centre(value, size) AS round((floor(value / size) + 0.5) * size, 3);

-- One row per number that any table has for a holding.
CREATE TABLE real_numbers AS
SELECT holding_id AS number FROM holding_keys UNION SELECT source_id FROM links;

-- One row per column and value that gets a pseudonym.
CREATE TABLE telling (place TEXT, value TEXT);
