-- 1 if another try of point $1 might fall on the other side of the SLO: its repeats do, or it has
-- too few requests to tell. Else 0.
(SELECT (max(low) >= target AND min(high) < target
            OR @near_target(avg(low); sum(sent)) AND @near_target(avg(high); sum(sent))) IS TRUE
        FROM benchdb_bounds WHERE point_id = $1)
