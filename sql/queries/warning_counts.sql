-- The warnings of each profile.
SELECT profile, count(*) AS warnings, count(DISTINCT run_id) AS runs
FROM checks
WHERE severity = 'warning'
GROUP BY profile
