-- The points of the HTML report, with the median speedup of a batch size's repeats.
SELECT
    p.*, @common_model(p) AS common_model,
    iif(kind = 'batch', (SELECT median(speedup) FROM batch_scaling WHERE point_id = p.point_id), NULL)
        AS speedup
FROM points AS p
