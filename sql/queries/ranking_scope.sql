-- One row: the SLO that the ranking goes by, and how many curves it leaves out.
SELECT * FROM (SELECT count(DISTINCT series_id) AS offline FROM current_runs WHERE kind NOT IN @kinds(served))
LEFT JOIN slo
