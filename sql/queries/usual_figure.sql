-- One row: the first of the ranking's figures that any run has.
SELECT coalesce(
    @each(ranking) (SELECT '$name' FROM current_runs WHERE $formula > 0),
    'output_throughput') AS figure
