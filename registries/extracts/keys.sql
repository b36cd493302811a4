-- `links`: one row per table, number in that table and holding it stands for.
-- `holding_keys`: one row per holding seen in any table.

-- A number without a link is taken to be the holding's own.
CREATE TABLE translated AS
SELECT n.*, coalesce(l.holding_id, n.source_id) AS holding_id, l.holding_id IS NOT NULL AS linked
FROM (SELECT source, source_id, sum(records)::BIGINT AS records FROM numbers GROUP BY ALL) n
LEFT JOIN (SELECT DISTINCT * FROM raw_id_links) l ON l."table" = n.source AND l.source_id = n.source_id;

CREATE TABLE holding_keys AS
SELECT (row_number() OVER (ORDER BY holding_id) - 1)::INTEGER AS holding, holding_id
FROM (SELECT DISTINCT holding_id FROM translated)
ORDER BY holding;

CREATE TABLE links AS
SELECT
    translated.*, holding,
    count(*) OVER (PARTITION BY source, source_id) AS shares,
    holding_id IN (SELECT holding_id FROM raw_holdings) AS listed
FROM translated JOIN holding_keys USING (holding_id);

DROP TABLE numbers;
DROP TABLE translated;

CREATE MACRO links_of(name) AS TABLE
SELECT source_id, holding, shares FROM links WHERE source = name;
