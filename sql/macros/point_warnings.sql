-- The codes of the warnings on point $1, joined by spaces.
(SELECT group_concat(code, ' ') FROM (
        SELECT code FROM benchdb_findings WHERE point_id = $1 AND severity = 'warning'
        UNION
        SELECT code FROM benchdb_live_findings WHERE point_id = $1 AND severity = 'warning'
        ORDER BY code))
