-- The codes of the warnings of point `p`, joined by spaces.
@warnings_of(p.point_id; 1)
