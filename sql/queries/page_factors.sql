-- The factors of each imported folder. Where a table has no room for all, each role takes its turn.
SELECT
    *, row_number() OVER (ORDER BY turn, place) AS need
FROM (
    SELECT
        study, name, role, levels, examples, reason, min(study) OVER () != max(study) OVER () AS among_studies,
        instr('setup workload load repeat', role) AS place,
        row_number() OVER (PARTITION BY role ORDER BY levels DESC, study, name) AS turn
    FROM benchdb_factors
    WHERE @is_whole_study)
