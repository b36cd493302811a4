-- One row per holding with animals `present` on the as-of date.
SELECT
    holding,
    avg(age) / 365.25 AS mean_age,
    nullif(count(DISTINCT breed), 0) AS breed_count,
    avg((breed_type = enum_code('dairy'::breed_use))::INTEGER) AS dairy_share,
    avg((breed_type = enum_code('beef'::breed_use))::INTEGER) AS beef_share,
    avg((breed_type = enum_code('dual'::breed_use))::INTEGER) AS dual_share,
    avg(real_name) AS real_name_share
FROM present
GROUP BY holding;
