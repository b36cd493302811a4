-- One row: the latest year of the window whose programmes are mostly in. A holding without a row
-- for it takes no part; in a year still being reported, that would be no evidence.
WITH years AS (
    SELECT year, count(DISTINCT holding) AS holdings
    FROM programmes
    WHERE known_on < $as_of AND year >= year($start::DATE)
    GROUP BY year
    QUALIFY holdings >= 0.8 * coalesce(lag(holdings) OVER (ORDER BY year), 0)
        OR year < year($as_of::DATE) - 1
        OR (year < year($as_of::DATE) AND max(known_on) <= make_date(year, 12, 31))
)
SELECT max(year) FROM years;
