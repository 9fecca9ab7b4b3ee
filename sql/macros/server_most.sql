-- The largest sample of the server's metric $1 in the run `r`. For a counter, that is its gain.
(SELECT max(value) FROM benchdb_server_samples WHERE run_id = r.run_id AND name = '$1')
