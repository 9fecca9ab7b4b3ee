-- Whether slo.attainment lies in the 95% Wilson interval of the share $1 of $2 requests.
($1 - target) * ($1 - target) * $2 <= 3.8415 * target * (1 - target)
