-- One row per holding and kind of event, from its `tally_by_kind`.
SELECT
    holding,
    event,
    covered / $years AS "{event}_per_year",
    ratio(heifers, sexed) AS "{event}_heifer_share",
    ratio(cows, sexed) AS "{event}_cow_share",
    ages AS "{event}_age_p{percentile}",
    delays AS "{event}_delay_p{percentile}"
FROM tally_by_kind;
