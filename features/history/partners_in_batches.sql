-- One row per wanted holding and other holding that it traded with in the window.
WITH pairs AS (SELECT DISTINCT origin, destination FROM loads WHERE origin <> destination)
SELECT holding, partner
FROM (SELECT origin AS holding, destination AS partner FROM pairs UNION SELECT destination, origin FROM pairs)
SEMI JOIN wanted USING (holding)
ORDER BY ALL;
