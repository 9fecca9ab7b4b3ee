-- The points that are not proven to meet the SLO.
SELECT series_id, point_id FROM benchdb_verdicts WHERE verdict != 'meets'
