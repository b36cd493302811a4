-- `programme_years`: one row per canton, with the latest year of the window whose programmes are
-- mostly in. A holding without a row for it takes no part; in a year still being reported, or in
-- a canton that has not begun to report it, that would be no evidence. All species share it.
CREATE TEMP TABLE IF NOT EXISTS programme_years AS
WITH known AS (
    FROM programmes LEFT JOIN (SELECT holding, canton FROM holdings) USING (holding)
    WHERE known_on < $as_of AND year >= year($start::DATE)
),
counts AS (
    SELECT canton, year, coalesce(holdings, 0) AS holdings,
        coalesce(lag(holdings) OVER (PARTITION BY canton ORDER BY year), 0) AS earlier
    FROM (SELECT DISTINCT canton FROM holdings)
    CROSS JOIN (SELECT DISTINCT year FROM known)
    LEFT JOIN (SELECT canton, year, count(DISTINCT holding) AS holdings FROM known GROUP BY ALL)
        USING (canton, year)
),
reporting AS (FROM counts WHERE earlier < 5 OR holdings > earlier / 5),
years AS (
    SELECT year
    FROM reporting
    JOIN (SELECT year, max(known_on) AS last_known FROM known GROUP BY year) USING (year)
    GROUP BY year, last_known
    HAVING sum(holdings) >= 0.8 * sum(earlier)
        OR year < year($as_of::DATE) - 1
        OR (year < year($as_of::DATE) AND last_known <= make_date(year, 12, 31))
)
SELECT canton, max(year) AS latest FROM reporting SEMI JOIN years USING (year) GROUP BY canton;
