-- The median of $1 over the repeats of point $2 that worked.
@median($1; current_runs WHERE point_id = $2 AND worked)
