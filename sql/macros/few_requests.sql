-- Whether the run $1 has a p99 of too few requests.
($1.kind IN @kinds(served) AND $1.completed BETWEEN 1 AND 299
    AND coalesce($1.p99_ttft_ms, $1.p99_tpot_ms, $1.p99_itl_ms, $1.p99_e2e_ms) NOT NULL)
