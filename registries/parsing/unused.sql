-- `placed`: one row per fault of a row of the table being read, with its file and row number.
-- `places` says where each unbroken run of rowids starts.

CREATE OR REPLACE TEMP VIEW placed AS
SELECT
    u.id, u.position, p.file, p.row + u.id - p.start AS row, u."column", u.problem,
    CASE
        WHEN u.other IS NULL THEN if(u.value = '', '', '''' || u.value || '''')
        ELSE concat('see ', nullif(o.file, p.file) || ' ', 'row ', o.row + u.other - o.start)
    END AS value
FROM unused u
ASOF JOIN places p ON u.id >= p.start
ASOF JOIN places o ON coalesce(u.other, u.id) >= o.start;

INSERT INTO rejects SELECT $table_name, file, row, "column", problem FROM placed WHERE position = 1;

-- The commonest values of each kind of fault, each at its first row.
SELECT file, "column", problem, sum(rows) AS total, min_by((first_row, value), (-rows, first_row), 5)
FROM (
    SELECT file, "column", problem, value, count(*) AS rows, min(row) AS first_row
    FROM placed
    GROUP BY file, "column", problem, value, if(value = '', row, 0)
)
GROUP BY file, "column", problem
ORDER BY list_contains($harmless, problem), total DESC, file, "column", problem;
