@define(of_summary;
    coalesce(c.attainment, (SELECT $1 FROM benchdb_bounds AS b WHERE run_id = l.run_id AND kind IN @kinds(served))))
CREATE VIEW goodput AS
-- One run's requests that were ok and met the SLO. The figures are NULL without request data, when
-- a separate request file is cut short, and when the data lacks a latency that the SLO limits. The
-- summary then still bounds the attainment.
SELECT
    l.*,
    c.sent, -- requests in the request data; NULL without any
    c.good_requests, -- ok, and under every limit
    c.goodput_rps, -- good requests/s; NULL without a duration
    c.goodput_tps, -- their output tokens/s; NULL without a duration
    c.attainment, -- good / sent, from 0 to 1
    c.chunk_goodput_rps, -- requests/s, with the mean chunk gap for TPOT
    @of_summary(low)
        AS attainment_low, -- attainment, or else the least that a serving run's summary allows
    @of_summary(high)
        AS attainment_high, -- attainment, or else the most
    @of_summary(@estimate)
        AS attainment_estimate -- attainment, or else an estimate between the two; NULL if nothing bears on a limit
FROM run_labels AS l
JOIN benchdb_goodput AS c USING (run_id);
