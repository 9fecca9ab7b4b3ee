-- Column $1 of a GPU log's figures.
iif(stored.owner IS NULL, live.$1, stored.$1) AS $1
