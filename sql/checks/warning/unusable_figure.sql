-- The importer left out a figure that the rest of the file shows to be wrong.
@extra('unusable_figure')
