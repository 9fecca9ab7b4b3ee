-- What most requests broke at point $1, which fails, by its rows in $2; NULL for no point.
(SELECT CASE WHEN min(high) >= target THEN 'rate' ELSE
    CASE max(sum(errors), sum(ttft), sum(tpot), sum(e2e))
        WHEN sum(errors) THEN 'errors' WHEN sum(ttft) THEN 'ttft'
        WHEN sum(tpot) THEN 'tpot' WHEN sum(e2e) THEN 'e2e' END END
FROM $2 WHERE point_id = $1)
