-- One row: what the page covers, and the SLO that it judges by.
SELECT * FROM slo, (
    SELECT
        count(*) AS runs,
        substr(min(measured_at), 1, 10) AS first_day,
        substr(max(measured_at), 1, 10) AS last_day,
        count(*) - count(measured_at) AS undated
    FROM current_runs)
