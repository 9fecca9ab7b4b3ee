-- In a query that groups the rows `p` of the view $2 by point: the median of their column $1.
@dialect(iif(count($1) < 3, avg($1), @median($1; $2 WHERE point_id = p.point_id)); median($1))
