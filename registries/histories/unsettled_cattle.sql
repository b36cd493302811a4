-- One row per unsettled animal, in order.
SELECT animal, female, born_on, calved_on FROM cattle SEMI JOIN unsettled USING (animal) ORDER BY animal;
