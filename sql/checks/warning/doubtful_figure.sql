-- The rest of the file shows that a figure is not what its name says.
iif(instr(f.extra, 'doubtful_figure'), json_extract(f.extra, '$.doubtful_figure'), NULL)
