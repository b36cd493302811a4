-- One row per holding with an event in the window, or a stay that reaches into it.
SELECT DISTINCT holding
FROM known_history
WHERE event_date >= $start OR (event IN ('birth', 'arrival', 'import') AND until > $start);
