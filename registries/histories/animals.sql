-- One row per animal of a range.
FROM herd WHERE animal BETWEEN $first::UBIGINT AND $last::UBIGINT;
