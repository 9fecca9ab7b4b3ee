-- Takes over the figures that a scratch warehouse has worked out from rows of runs alone. They don't
-- hold for a curve with a run that has rows in any other table that a point or a finding reads.
INSERT INTO main.benchdb_points SELECT * FROM benchdb_scratch.benchdb_points;
INSERT INTO main.benchdb_findings SELECT * FROM benchdb_scratch.benchdb_findings;
INSERT INTO main.benchdb_checked SELECT * FROM benchdb_scratch.benchdb_checked;
DELETE FROM main.benchdb_checked WHERE point_id IN (
    SELECT point_id FROM benchdb_scratch.benchdb_points WHERE series_id IN (
        SELECT series_id FROM main.runs WHERE run_id IN (
            SELECT run_id FROM main.benchdb_bulk
            UNION ALL SELECT run_id FROM main.gpu_logs
            UNION ALL SELECT run_id FROM main.benchdb_runs WHERE claims GLOB '*"130 *')));
