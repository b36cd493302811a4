-- `animals`: one row per animal. `cattle_events`: one row per event, those of stays included.

CREATE TABLE animals AS
SELECT
    animal_id AS animal, sex, born_on, breed, coalesce(breed_type, usual_type) AS breed_type,
    coalesce(name, if($named, false, NULL)) AS real_name, dam_id AS dam
FROM raw_animals LEFT JOIN breed_types USING (breed);

DROP TABLE raw_animals;

CREATE TYPE leaving_reason AS ENUM (
    SELECT DISTINCT reason FROM raw_cattle_events WHERE reason IS NOT NULL ORDER BY reason
);

CREATE TABLE cattle_events AS
SELECT
    animal_id AS animal, holding, event, event_date, notified_on, reason::leaving_reason AS reason,
    greatest(event_date, notified_on) AS known_on
FROM raw_cattle_events JOIN links_of('cattle_events') ON source_id = holding_id;

DROP TABLE raw_cattle_events;

INSERT INTO cattle_events
SELECT
    animal_id, holding, coalesce(arrival_event, 'arrival'), arrived_on, arrival_notified_on, NULL,
    greatest(arrived_on, arrival_notified_on)
FROM raw_cattle_stays JOIN links_of('cattle_stays') ON source_id = holding_id;

-- A stillbirth or a day stay opens no stay, so the end of its row is no second event.
INSERT INTO cattle_events
SELECT
    animal_id, holding, coalesce(leaving_event, 'departure'), left_on, leaving_notified_on, NULL,
    greatest(left_on, leaving_notified_on)
FROM raw_cattle_stays JOIN links_of('cattle_stays') ON source_id = holding_id
WHERE left_on IS NOT NULL AND coalesce(arrival_event, 'arrival') NOT IN ('stillbirth', 'day_stay');
