-- The points, with the name that their model has among all curves.
SELECT *, @common_model(p) AS common_model FROM benchdb_wide_points AS p
