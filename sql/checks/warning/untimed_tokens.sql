-- Replies had tokens that came at no known time, such as hidden reasoning.
@client_count(untimed_replies; '%d replies have tokens that came at no known time, so they have no TPOT')
