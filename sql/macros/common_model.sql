-- The model of row $1, under the name that it has among all curves.
coalesce((SELECT model FROM benchdb_names WHERE series_id = $1.series_id), $1.model)
