-- The median of $1 over the rows FROM $2, without NULL. The stock shell has no median(), so it is
-- the middle one or two of the sorted values. The LIMIT keeps $1 from being worked out twice.
@dialect(
    (SELECT avg(v) FROM (
        SELECT v, 2 * row_number() OVER (ORDER BY v) - count(*) OVER () AS k
        FROM (SELECT $1 AS v FROM $2 LIMIT -1)
        WHERE v NOT NULL) WHERE k BETWEEN 0 AND 2);
    (SELECT median($1) FROM $2))
