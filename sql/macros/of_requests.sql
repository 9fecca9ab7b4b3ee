-- Column $1 of goodput for the run `r`. The test first spares a summary the lookup.
@given(request_totals; iif(run_id IN (SELECT run_id FROM request_totals),
    (SELECT $1 FROM benchdb_goodput WHERE run_id = r.run_id), NULL))
