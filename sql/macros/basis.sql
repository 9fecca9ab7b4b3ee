-- What the verdict on point $1 rests on.
(SELECT iif(min(counted), 'requests', 'summary') FROM benchdb_bounds WHERE point_id = $1)
