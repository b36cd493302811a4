-- One row per holding that sent or received pigs in the window.
SELECT origin AS holding FROM loads WHERE origin IS NOT NULL
UNION
SELECT destination FROM loads WHERE destination IS NOT NULL;
