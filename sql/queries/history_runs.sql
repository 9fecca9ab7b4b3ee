-- Each run's figures, with its time as a number.
SELECT *, julianday(measured_at) AS day FROM benchdb_wide_repeats
