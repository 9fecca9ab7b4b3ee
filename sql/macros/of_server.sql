-- The expression $1 on the server's figures `s` for the run `f`; NULL for a run without samples.
@given(benchdb_server_samples; (
    SELECT $1
    FROM benchdb_server_figures AS s WHERE s.run_id = f.run_id))
