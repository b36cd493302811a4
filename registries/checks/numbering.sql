-- One row per table and fault in how it numbers holdings, with an example.

SELECT source, 'split', min(source_id)
FROM links
WHERE source IN $of_animals AND shares > 1
GROUP BY source
UNION ALL
SELECT source, 'unlinked', min(source_id) FILTER (listed)
FROM links
WHERE NOT linked AND source IN (SELECT source FROM links WHERE linked)
GROUP BY source
HAVING bool_or(listed) AND avg(listed::INTEGER) < 0.5
    -- Most partners in a one-canton table of movements are rightly no holding.
    AND source NOT IN $of_animals AND source NOT IN $of_pairs
UNION ALL
SELECT source, 'zeros', min(source_id)
FROM links
WHERE NOT listed AND NOT linked
    AND source_id IN (SELECT ltrim(holding_id, '0') FROM raw_holdings WHERE holding_id LIKE '0%')
    AND source NOT IN (SELECT source FROM links WHERE source_id LIKE '0%')
GROUP BY source
ORDER BY 1, 2;
