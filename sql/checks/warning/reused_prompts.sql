-- The prompt file ran out, and was used again.
@client_count(reused_prompts; '%d prompts had been sent before, so a prefix cache may have served them')
