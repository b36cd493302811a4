-- One row per dated table, day of the records and day on which they became known.

CREATE TABLE daily_counts AS
SELECT 'cattle_events' AS source, event_date AS day, known_on, count(*) AS records
FROM cattle_events GROUP BY event_date, known_on
UNION ALL SELECT 'pig_transports', event_date, known_on, count(*) FROM pig_transports GROUP BY ALL
UNION ALL SELECT 'inspections', inspected_on, known_on, count(*) FROM inspections GROUP BY ALL
UNION ALL SELECT 'lab_results', sampled_on, known_on, count(*) FROM lab_results GROUP BY ALL
UNION ALL SELECT 'indicators', observed_on, observed_on, count(*) FROM indicators GROUP BY ALL;
