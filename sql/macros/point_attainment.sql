-- The median attainment of point $1 over the runs that meet $2, a failed repeat's being 0; NULL without request data.
@median(iif(worked, attainment, 0.0); run_labels JOIN benchdb_goodput USING (run_id) WHERE point_id = $1 AND $2)
