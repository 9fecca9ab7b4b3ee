-- Inside an @each, in a query that groups repeats `p` by point: the column's median. It is a
-- subquery, not a second level of grouping, because a filter on profile would stop at that level.
iif(count($name) < 3, avg($name), @median($value; runs AS r WHERE point_id = p.point_id AND NOT superseded))
