-- One row per pair of holdings and day with a transport in the last 13 weeks.
SELECT DISTINCT origin, destination, event_date - $as_of::DATE AS day
FROM loads
WHERE origin IS NOT NULL AND destination IS NOT NULL AND event_date >= $as_of::DATE - $trade_days::INTEGER;
