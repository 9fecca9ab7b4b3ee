-- Time ran out with many requests in flight. They are the slow ones, and no figure counts them.
iif(f.tool = 'guidellm' AND json_extract(f.extra, '$."requests.incomplete"') > 0.25 * f.completed,
    printf('%d requests were cut off at the end, against %d that completed',
           json_extract(f.extra, '$."requests.incomplete"'), f.completed),
    NULL)
