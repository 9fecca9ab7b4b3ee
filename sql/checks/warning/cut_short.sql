-- A run of a fixed duration was interrupted.
@client_count('cut_short'; 'it was interrupted, and holds only the requests that had ended by then')
