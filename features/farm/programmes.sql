-- One row per holding in a programme this year or the year before.
WITH by_programme AS (
    SELECT holding, programme, bool_or(current) AS current, count_if(joined.current) AS categories
    FROM joined
    GROUP BY holding, programme
)
SELECT
    holding,
    bool_or(current AND programme = 'BTS') AS in_bts,
    bool_or(current AND programme = 'RAUS') AS in_raus,
    sum(if(programme = 'BTS', categories, 0)) AS bts_category_count,
    sum(if(programme = 'RAUS', categories, 0)) AS raus_category_count,
    count_if(current AND programme NOT IN ('BTS', 'RAUS')) AS other_programme_count,
    count_if(NOT current) AS programmes_left
FROM by_programme
GROUP BY holding;
