-- The design of each imported folder.
SELECT study, summary
FROM benchdb_designs
WHERE @is_whole_study
