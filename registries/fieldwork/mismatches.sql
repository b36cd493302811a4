-- One row per kind of row that fits nothing else, with an example.
SELECT 'absent', count(*), min(inspector_id) FROM absences ANTI JOIN inspectors USING (inspector_id)
HAVING count(*) > 0
UNION ALL
SELECT 'barred', count(*), min(inspector_id) FROM inspectors WHERE bars_nobody_known
HAVING count(*) > 0
UNION ALL
SELECT 'canton', count(*), min(inspector_id) FROM inspectors
WHERE NOT EXISTS (FROM holdings JOIN inspectors USING (canton))
HAVING count(*) > 0
ORDER BY 1;
