-- `animals` and `cattle_events` from 2019 to 2024: each animal is born, is sold once or twice to
-- any farm in the country, and is slaughtered within about a year.
CREATE MACRO luck(n, purpose, sides) AS (hash(n, purpose) // 256 % sides::UBIGINT)::INTEGER;

CREATE TABLE places AS
SELECT
    list(holding_id ORDER BY holding_id) FILTER (holding_type = 'all_year') AS farms,
    list(holding_id ORDER BY holding_id) FILTER (holding_type = 'abattoir') AS abattoirs
FROM read_csv($holdings, all_varchar = true)
WHERE closed_on IS NULL;

SET VARIABLE farms = (SELECT farms FROM places);
SET VARIABLE abattoirs = (SELECT abattoirs FROM places);
CREATE MACRO one_of(name, n, purpose) AS
    getvariable(name)[1 + luck(n, purpose, len(getvariable(name)))];

CREATE TABLE lives AS
SELECT
    n, 'CH' || (130000000000 + n) AS animal_id,
    DATE '2019-01-01' + luck(n, 'born', 2192) AS born_on,
    20 + luck(n, 'stay', 120) AS days_a_stay,
    if(luck(n, 'sales', 5) < 3, 2, 1) AS sales
FROM range($animals) AS numbers(n);

CREATE VIEW animals AS
SELECT
    animal_id, if(luck(n, 'sex', 2) = 0, 'female', 'male') AS sex, born_on,
    ['Holstein', 'Limousin', 'Simmental'][1 + luck(n, 'breed', 3)] AS breed
FROM lives;

-- Step 0 is the birth. Then each departure is followed by an arrival, and the last by slaughter.
CREATE VIEW cattle_events AS
SELECT
    animal_id,
    if(step = 2 * sales + 2, one_of('abattoirs', n, 0), one_of('farms', n, step // 2)) AS holding_id,
    CASE
        WHEN step = 0 THEN 'birth'
        WHEN step % 2 = 1 THEN 'departure'
        WHEN step = 2 * sales + 2 THEN 'slaughter'
        ELSE 'arrival'
    END AS event,
    born_on + ((step + 1) // 2 * days_a_stay)::INTEGER AS event_date,
    event_date + luck(n, step + 10, 6) AS notified_on
FROM (SELECT *, unnest(range(2 * sales + 3)) AS step FROM lives)
WHERE notified_on < DATE '2025-01-01';
