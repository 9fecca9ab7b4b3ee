-- What the short names are made from, for every series of the warehouse, in an order that no order
-- of imports changes. Runs that mostly failed don't count towards the lengths.
SELECT
    series_id, @columns(series), iif(x_name = 'request_rate', concurrency, NULL) AS concurrency,
    avg(1.0 * total_input_tokens / completed) FILTER (WHERE (failed > completed) IS NOT TRUE) AS mean_input_tokens,
    avg(1.0 * total_output_tokens / completed) FILTER (WHERE (failed > completed) IS NOT TRUE) AS mean_output_tokens
FROM main.runs AS r
WHERE NOT superseded
GROUP BY profile, series_id
ORDER BY (SELECT series_key FROM benchdb_series_keys WHERE series_id = r.series_id)
