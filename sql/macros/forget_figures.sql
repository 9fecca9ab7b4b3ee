-- In a trigger: notes that some stored figures are missing.
DELETE FROM benchdb_current WHERE kind = 'figures'
