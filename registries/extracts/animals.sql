-- `animals`: one row per animal. `cattle_events`, with the stays, and `animal_events`: one per event.

CREATE TYPE breed_use AS ENUM ('dairy', 'beef', 'dual');

CREATE TABLE animals AS
SELECT
    animal_id AS animal, species, sex = 'female' AS female, born_on, breed_number AS breed,
    breed_type::breed_use AS breed_type, usual_type::breed_use AS usual_type,
    coalesce(name, if($named, false, NULL)) AS real_name, dam_id AS dam
FROM raw_animals LEFT JOIN breed_types USING (breed);

DROP TABLE raw_animals;

CREATE TYPE leaving_reason AS ENUM (
    SELECT DISTINCT reason
    FROM (SELECT reason FROM raw_cattle_events UNION ALL SELECT reason FROM raw_animal_events)
    WHERE reason IS NOT NULL
    ORDER BY reason
);

CREATE TABLE animal_events AS
SELECT
    animal_id AS animal, holding, event, event_date, notified_on, reason::leaving_reason AS reason,
    greatest(event_date, notified_on) AS known_on, species
FROM raw_animal_events JOIN links_of('animal_events') ON source_id = holding_id;

DROP TABLE raw_animal_events;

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
