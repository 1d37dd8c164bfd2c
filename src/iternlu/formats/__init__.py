"""Users' files to data sets. `finder.FORMATS` lists the formats, a module each."""
