-- benchdb's client read several chunks at once.
@client_count(client_late_gaps; 'the client was late for %d chunks, so ITL is in doubt')
