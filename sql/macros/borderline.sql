-- 1 if another try of point $1 might fall on the other side of the SLO, by its runs that meet $2; else 0.
-- Its repeats do. Or it has too few requests to tell, as the target lies in the 95% Wilson interval of
-- both bounds, and a request missed or came near a limit.
(SELECT CASE
    WHEN max(low) >= target AND min(high) < target THEN 1
    WHEN max((avg(low) - target) * (avg(low) - target), (avg(high) - target) * (avg(high) - target))
        * sum(sent) <= 3.8415 * target * (1 - target)
    THEN min(high) < 1 OR EXISTS (
        SELECT 1 FROM benchdb_spreads WHERE point_id = $1 AND near AND NOT superseded AND $2)
    ELSE 0 END
FROM benchdb_bounds WHERE point_id = $1 AND $2)
