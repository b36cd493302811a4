-- One row per holding with animals on the as-of date.
SELECT
    holding,
    avg($as_of::DATE - recent.born_on) / 365.25 AS mean_age,
    nullif(count(DISTINCT breed), 0) AS breed_count,
    avg((breed_type = 'dairy')::INTEGER) AS dairy_share,
    avg((breed_type = 'beef')::INTEGER) AS beef_share,
    avg((breed_type = 'dual')::INTEGER) AS dual_share,
    avg(real_name::INTEGER) AS real_name_share
FROM (FROM recent WHERE opens_stay AND until = $as_of) AS recent
LEFT JOIN herd USING (animal)
GROUP BY holding;
