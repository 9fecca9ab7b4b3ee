-- Joins the short names and the lengths of the row's curve.
LEFT JOIN (
    SELECT series_id AS named_id, setup AS short_name, workload, input_length, output_length, depth
    FROM benchdb_names) ON named_id = series_id
