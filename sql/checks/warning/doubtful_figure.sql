-- The rest of the file shows that a figure is not what its name says.
@extra('doubtful_figure')
