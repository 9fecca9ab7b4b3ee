-- A probe of a search stopped sending, since it could no longer meet the SLO.
@client_count(stopped_early; 'the load missed the SLO so clearly that the search stopped sending early')
