-- What an import says of the study ?1: its design, and then a row for each role that is in doubt.
SELECT summary, name, examples, reason, other_role
FROM benchdb_designs AS d
LEFT JOIN benchdb_factors AS f ON f.study = d.study AND other_role NOT NULL
WHERE d.study = ?1
ORDER BY levels DESC, name
