-- On a point, from the medians of its runs' rows in benchdb_bounds.
CASE WHEN high < target OR pace < 1 THEN 'fails' WHEN low >= target AND pace = 2 THEN 'meets' ELSE 'unsure' END
