-- In a trigger: drops what is stored about the point of the run of row $1.
DELETE FROM benchdb_checked WHERE point_id = (SELECT point_id FROM runs WHERE run_id = $1.run_id)
