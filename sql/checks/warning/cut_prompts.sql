-- The server read less of the prompts than was sent.
@client_count(cut_prompts; '%d prompts were cut by the server, which read only a part of them')
