-- The smaller dated and yearly tables, keyed by holding: one row per input row and linked holding.

CREATE MACRO keyed_loads(loads, name) AS TABLE
SELECT
    species, o.holding AS origin, d.holding AS destination, event_date,
    head_count / (coalesce(o.shares, 1) * coalesce(d.shares, 1)) AS head_count,
    notified_on, category, cancelled_on, greatest(event_date, notified_on) AS known_on
FROM query_table(loads)
LEFT JOIN links_of(name) o ON o.source_id = origin_id
LEFT JOIN links_of(name) d ON d.source_id = destination_id;

CREATE TABLE pig_transports AS
WITH pigs AS (SELECT *, 'pigs' AS species FROM raw_pig_transports)
FROM keyed_loads(pigs, 'pig_transports');

CREATE TABLE transports AS FROM keyed_loads(raw_transports, 'transports');

DROP MACRO TABLE keyed_loads;
DROP TABLE raw_pig_transports;
DROP TABLE raw_transports;

CREATE TABLE farm_structure AS
SELECT
    holding, year, area_ha / shares AS area_ha, workforce / shares AS workforce,
    livestock_units / shares AS livestock_units, production_system,
    coalesce(reported_on, make_date(year, 12, 31)) AS known_on
FROM raw_farm_structure JOIN links_of('farm_structure') ON source_id = holding_id;

CREATE TABLE livestock AS
SELECT
    holding, year, species, category, head_count / shares AS head_count,
    coalesce(reported_on, make_date(year, 12, 31)) AS known_on
FROM raw_livestock JOIN links_of('livestock') ON source_id = holding_id;

CREATE TABLE programmes AS
SELECT holding, year, programme, category, min(coalesce(reported_on, make_date(year, 12, 31))) AS known_on
FROM raw_programmes JOIN links_of('programmes') ON source_id = holding_id
GROUP BY ALL;

DROP TABLE raw_livestock;
DROP TABLE raw_programmes;

CREATE TABLE lab_results AS
SELECT holding, sampled_on, disease, result, reason, greatest(sampled_on, reported_on) AS known_on
FROM raw_lab_results JOIN links_of('lab_results') ON source_id = holding_id;

CREATE TABLE travel_times AS
SELECT o.holding AS origin, d.holding AS destination, min(km) AS km, min(minutes) AS minutes
FROM raw_travel_times
JOIN links_of('travel_times') o ON o.source_id = origin_id
JOIN links_of('travel_times') d ON d.source_id = destination_id
GROUP BY ALL;

-- Where two numbers of one holding report on the same day, the lower number's row stands.
CREATE TABLE indicators AS
SELECT l.holding, i.* EXCLUDE (holding_id)
FROM raw_indicators i JOIN links_of('indicators') l ON l.source_id = i.holding_id
QUALIFY l.source_id = min(l.source_id) OVER (PARTITION BY l.holding, i.observed_on);

CREATE TABLE complaints AS
SELECT holding, received_on, species, urgency, note
FROM raw_complaints JOIN links_of('complaints') ON source_id = holding_id;
