-- One row per animal of a range, in order.
SELECT animal, female, born_on, calved_on
FROM herd
WHERE animal BETWEEN $first::UBIGINT AND $last::UBIGINT
ORDER BY animal;
