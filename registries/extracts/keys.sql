-- `links`: one row per table, number in that table and holding it stands for.
-- `holding_keys`: one row per holding seen in any table.

CREATE TABLE numbers AS
SELECT source, id AS source_id, count(*) AS records
FROM (
    SELECT 'holdings' AS source, holding_id AS id FROM raw_holdings
    UNION ALL SELECT 'inspections', holding_id FROM raw_inspections
    UNION ALL SELECT 'cattle_stays', holding_id FROM raw_cattle_stays
    UNION ALL SELECT 'pig_transports', unnest([origin_id, destination_id]) FROM raw_pig_transports
    UNION ALL SELECT 'farm_structure', holding_id FROM raw_farm_structure
    UNION ALL SELECT 'livestock', holding_id FROM raw_livestock
    UNION ALL SELECT 'programmes', holding_id FROM raw_programmes
    UNION ALL SELECT 'lab_results', holding_id FROM raw_lab_results
    UNION ALL SELECT 'travel_times', unnest([origin_id, destination_id]) FROM raw_travel_times
    UNION ALL SELECT 'indicators', holding_id FROM raw_indicators
)
WHERE id IS NOT NULL
GROUP BY ALL
UNION ALL
SELECT 'cattle_events', holding_id, count(*) FROM raw_cattle_events GROUP BY holding_id;

-- A number without a link is taken to be the holding's own.
CREATE TABLE translated AS
SELECT n.*, coalesce(l.holding_id, n.source_id) AS holding_id, l.holding_id IS NOT NULL AS linked
FROM numbers n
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
