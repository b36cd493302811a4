-- No rows: how animals are keyed and named, shared by loading and pseudonymising.

-- `CH 120.1234.5678.9` and `ch120123456789` are one animal. Other identifiers stay as they are.
CREATE OR REPLACE MACRO ear_tag(id) AS CASE
    WHEN NOT (contains(id, '.') OR contains(id, ' ') OR contains(id, '-') OR id >= 'a') THEN id
    WHEN regexp_full_match(id, '[A-Za-z]{2}[ .-]*(\d[ .-]*){8,}')
        THEN upper(replace(replace(replace(id, '.', ''), ' ', ''), '-', ''))
    ELSE id
END;

-- A spreadsheet may have dropped the leading zeros from one file of many.
CREATE OR REPLACE MACRO bare_tag(id) AS
    CASE WHEN starts_with(id, '0') AND regexp_full_match(id, '\d+') THEN ltrim(id, '0') ELSE ear_tag(id) END;

-- One `hash` lets differences in every eighth character cancel out. The second sees the characters
-- shifted by four, so two numbers would have to collide in both. MD5 costs ten times as much.
CREATE OR REPLACE MACRO animal_key(id) AS
    CASE WHEN id IS NOT NULL THEN xor(hash(bare_tag(id)), hash(hash(concat('tag:', bare_tag(id))))) END;

-- A holding's number in a list that someone typed, where zeros and capitals may differ.
CREATE OR REPLACE MACRO loose_number(id) AS lower(ltrim(trim(id), '0'));
CREATE OR REPLACE MACRO listed_numbers(text) AS list_transform(
    regexp_split_to_array(text, '[,;|\n]') || regexp_split_to_array(text, '[,;|/+\s]'),
    lambda number: loose_number(number)
);

-- A technical name is empty, a placeholder, or has no more letters than digits.
CREATE OR REPLACE MACRO is_real_name(name) AS CASE
    WHEN name IS NULL OR regexp_full_match(name, '(CH)?[0-9 .-]+') THEN false
    WHEN list_contains([
        'technical', 'unknown', 'none', 'no name', 'noname', 'unnamed', 'calf', 'cow', 'bull',
        'unbekannt', 'ohne', 'ohne name', 'ohne namen', 'kein name', 'namenlos', 'kalb', 'kuh',
        'rind', 'stier', 'muni', 'mast', 'inconnu', 'sans nom', 'veau', 'vache', 'sconosciuto',
        'senza nome', 'vitello', 'nn', 'n.n.', 'xx', 'xxx'
    ], lower(name)) THEN false
    WHEN regexp_matches(name, '^\pL\pL\D*$') THEN true
    WHEN regexp_matches(name, '^(?i:calf|cow|kalb|kuh|rind|mast|veau|vitello|nr|no)[^\pL]*$') THEN false
    ELSE length(regexp_replace(name, '\PL', '', 'g'))
        > greatest(1, length(regexp_replace(name, '\D', '', 'g')))
END;
