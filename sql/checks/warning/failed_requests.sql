-- Some requests, or the whole run, failed.
CASE
    WHEN f.failed > 0 AND f.completed NOT NULL
        THEN printf('%d of %d requests failed', f.failed, f.failed + f.completed)
            || coalesce('; most often: ' || (
                SELECT error FROM requests WHERE run_id = f.run_id AND error NOT NULL
                GROUP BY error ORDER BY count(*) DESC, error LIMIT 1), '')
    WHEN f.failed > 0 THEN printf('%d requests failed', f.failed)
    WHEN f.failed IS NULL AND @failed_share > 0 THEN printf('%.3g%% of requests failed', 100 * @failed_share)
    WHEN NOT f.worked THEN 'the run failed: ' || coalesce(f.error, 'no request completed') END
