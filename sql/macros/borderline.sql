-- 1 if another try of point $1 might fall on the other side of the SLO, by its rows in $2; else 0.
-- Its repeats do. Or it has too few requests to tell, as the target lies in the 95% Wilson interval of
-- both bounds, and a request missed or came near a limit.
(SELECT (max(low) >= target AND min(high) < target
    OR max((avg(low) - target) * (avg(low) - target), (avg(high) - target) * (avg(high) - target))
            * sum(sent) <= 3.8415 * target * (1 - target)
        AND max(high < 1 OR EXISTS (SELECT 1 FROM benchdb_spreads WHERE run_id = b.run_id AND near))) IS TRUE
FROM $2 AS b WHERE point_id = $1)
