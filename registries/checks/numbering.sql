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
-- Either side may have lost them, in all rows or in some. A link to itself says that none are lost.
SELECT source, 'zeros', min(holding_id)
FROM links
WHERE NOT listed AND NOT (linked AND source_id = holding_id)
    AND ltrim(holding_id, '0') IN (SELECT ltrim(holding_id, '0') FROM raw_holdings)
GROUP BY source
UNION ALL
SELECT source, 'zeros_in_links', min(source_id)
FROM links
WHERE NOT linked AND NOT listed
    AND (source, ltrim(source_id, '0')) IN (SELECT ("table", ltrim(source_id, '0')) FROM raw_id_links)
GROUP BY source
UNION ALL
SELECT 'findings', 'zeros_in_visits', min(inspection_id)
FROM raw_findings ANTI JOIN raw_inspections USING (inspection_id)
WHERE ltrim(inspection_id, '0') IN (SELECT ltrim(inspection_id, '0') FROM raw_inspections)
HAVING count(*) > 0
ORDER BY 1, 2;
