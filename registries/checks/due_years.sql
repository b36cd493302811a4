-- One row per canton: the latest year whose rows it has usually reported by $before.
WITH lags AS (
    SELECT canton::VARCHAR AS canton, quantile_disc((known_on - to_years(period - 2001))::DATE, 0.9) AS day
    FROM presence JOIN holdings USING (holding)
    WHERE source = $source AND known_on < $before
    GROUP BY ALL
)
SELECT canton, 2001 + year($before::DATE) - year(day)
    - (strftime(day, '%m-%d') >= strftime($before::DATE, '%m-%d'))::INTEGER AS year
FROM lags;
