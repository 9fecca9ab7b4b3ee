-- The codes of the warnings of those runs of the point $1 that meet the condition $2, joined by spaces.
(SELECT group_concat(code, ' ') FROM (
    SELECT code FROM benchdb_findings WHERE point_id = $1 AND severity = 'warning' AND $2
    UNION
    SELECT code FROM benchdb_live_findings WHERE point_id = $1 AND severity = 'warning' AND $2
    ORDER BY code))
