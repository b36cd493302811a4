-- One row: loads that cross into and out of the listed holdings from and to unlisted ones.
SELECT
    count(*) FILTER (origin IS NOT NULL AND sender.holding IS NULL),
    count(*) FILTER (destination IS NOT NULL AND receiver.holding IS NULL)
FROM loads
LEFT JOIN holdings AS sender ON sender.holding = origin
LEFT JOIN holdings AS receiver ON receiver.holding = destination;
