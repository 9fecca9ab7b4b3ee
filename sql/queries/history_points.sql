-- The labels of each point, in the order that `history` sorts by.
SELECT
    point_id, @common_model(r) AS model,
    @short_names(r)
    @columns(series load -model)
FROM current_runs AS r
GROUP BY point_id
