-- One row per unsettled animal, in order.
SELECT animal, female, born_on, calved_on FROM herd SEMI JOIN unsettled USING (animal) ORDER BY animal;
