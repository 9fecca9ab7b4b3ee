-- The runs that have a cost in dollars or in joules.
SELECT *
FROM cost
WHERE coalesce(usd_per_m_output_tokens, usd_per_m_tokens, joules_per_output_token) NOT NULL
