-- The codes of the warnings of point `p`, joined by spaces.
(SELECT group_concat(code, ' ') FROM (
    SELECT code FROM benchdb_findings WHERE point_id = p.point_id AND severity = 'warning'
    UNION
    SELECT code FROM benchdb_live_findings WHERE point_id = p.point_id AND severity = 'warning'
    ORDER BY code))
